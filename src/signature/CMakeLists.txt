postern_module(signature USES trapdoor SOURCES
  gpv.cpp)
