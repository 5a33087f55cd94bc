/* Arm's semihosting: the emulator or a debugger carries out these calls on its host. */
#ifndef POSTERN_M4_SEMIHOSTING_H
#define POSTERN_M4_SEMIHOSTING_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ":tt" is the standard input or output. Returns a handle, or -1. */
int host_open(const char* path, size_t path_length, int for_writing);
/* Both return whether all the bytes went. */
int host_read(int handle, void* data, size_t size);
int host_write(int handle, const void* data, size_t size);

/* The program. The emulator exits with its result. */
int program(void);

#ifdef __cplusplus
}
#endif

#endif
