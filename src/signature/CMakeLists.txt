postern_module(signature USES trapdoor SOURCES
  files.cpp
  gpv.cpp)
