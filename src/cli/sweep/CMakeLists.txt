target_sources(postern_cli PRIVATE
  csv.cpp
  csv_form.cpp
  encoding.cpp
  grid.cpp
  json_form.cpp
  locked_file.cpp
  row_file.cpp
  shard.cpp
  table_form.cpp)
# For Boost.Locale's header-only UTF conversion.
target_link_libraries(postern_cli PRIVATE Boost::headers)
