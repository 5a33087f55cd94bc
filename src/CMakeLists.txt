add_subdirectory(core/support)
