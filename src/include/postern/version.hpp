#pragma once

// The build reads the version from these three lines.
#define POSTERN_VERSION_MAJOR 2
#define POSTERN_VERSION_MINOR 0
#define POSTERN_VERSION_PATCH 0

/// One number to compare: `#if POSTERN_VERSION >= 20100` asks for 2.1.0 or later.
#define POSTERN_VERSION \
  (POSTERN_VERSION_MAJOR * 10000 + POSTERN_VERSION_MINOR * 100 + POSTERN_VERSION_PATCH)

/// "major.minor.patch", as a string literal.
#define POSTERN_VERSION_STRING \
  POSTERN_DETAIL_EXPAND(POSTERN_VERSION_MAJOR, POSTERN_VERSION_MINOR, POSTERN_VERSION_PATCH)

#define POSTERN_DETAIL_EXPAND(x, y, z) POSTERN_DETAIL_DOTTED(x, y, z)
#define POSTERN_DETAIL_DOTTED(x, y, z) #x "." #y "." #z
