// The build puts this before every file. No function takes a floating-point value, so it tells the
// linker that the code suits programs of the soft and of the hard ABI (Tag_ABI_VFP_args).
#pragma once

asm(".eabi_attribute 28, 3");
