target_sources(postern_cli PRIVATE
  encryption_plan.cpp
  encryption_stand_in.cpp
  ring_axes.cpp
  signature_plan.cpp)
