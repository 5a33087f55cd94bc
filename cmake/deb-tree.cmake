# Run by cpack on the installed tree, before it is packed.
set(docs "${CPACK_TEMPORARY_DIRECTORY}/usr/share/doc/postern")
if(EXISTS "${docs}/LICENSE")
  file(COPY_FILE "${docs}/LICENSE" "${docs}/copyright")  # Where Debian's users look.
endif()

# CMake sets the modes of files, but leaves those of folders to the packer's umask.
execute_process(COMMAND chmod -R u=rwX,go=rX "${CPACK_TEMPORARY_DIRECTORY}"
                COMMAND_ERROR_IS_FATAL ANY)
