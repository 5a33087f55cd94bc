// The build puts this before every file. No public call takes a floating-point value or an enum, so
// it tells the linker that the code suits a program with either convention for each.
#pragma once

asm(".eabi_attribute Tag_ABI_VFP_args, 3\n\t.eabi_attribute Tag_ABI_enum_size, 0");
