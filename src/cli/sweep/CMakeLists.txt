target_sources(postern_cli PRIVATE grid.cpp row_file.cpp)
