postern_module(sweep USES math SOURCES
  axes.cpp
  command_line.cpp
  machine.cpp
  names.cpp
  plan.cpp
  points.cpp
  row_layout.cpp
  rows/csv.cpp
  rows/csv_form.cpp
  rows/encoding.cpp
  rows/json_form.cpp
  rows/locked_file.cpp
  rows/row_file.cpp
  rows/table_form.cpp
  shard.cpp
  sweep.cpp
  sweep_row.cpp
  tools/arguments.cpp
  tools/cell_text.cpp
  tools/console.cpp
  tools/json_lines.cpp
  tools/record.cpp)

# <postern/version.hpp> lies above this layer.
set_source_files_properties(machine.cpp PROPERTIES
                            COMPILE_DEFINITIONS POSTERN_RELEASE="${PROJECT_VERSION}")
target_link_libraries(postern_sweep PRIVATE $<BUILD_INTERFACE:Boost::headers>
                                            $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
