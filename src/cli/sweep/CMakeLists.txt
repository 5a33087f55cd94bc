target_sources(postern_cli PRIVATE
  encryption_plan.cpp
  ring_axes.cpp
  signature_plan.cpp)
