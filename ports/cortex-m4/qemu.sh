#!/usr/bin/env bash
# Runs an image on an emulated MPS2 board, and exits with its program's result.
exec qemu-system-arm -M mps2-an386 -display none -serial none -monitor none -icount shift=0 \
  -semihosting-config enable=on,target=native -kernel "$1"
