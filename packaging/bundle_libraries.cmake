# Runs when a package is made. Copies the libraries that `program` needs, but for those of the C and C++
# runtimes, into `library_dir`, and their licences, as Debian gives them, below `doc_dir`.
cmake_policy(VERSION 4.4)
file(
  GET_RUNTIME_DEPENDENCIES
  EXECUTABLES "${program}"
  RESOLVED_DEPENDENCIES_VAR libraries
  CONFLICTING_DEPENDENCIES_PREFIX found_twice
  PRE_EXCLUDE_REGEXES "^(ld-linux|lib(c|m|dl|rt|pthread|gcc_s|stdc\\+\\+)\\.so)")
# Debian links some of them into LLVM's folder.
foreach(name IN LISTS found_twice_FILENAMES)
  list(GET found_twice_${name} 0 library)
  list(APPEND libraries "${library}")
endforeach()

foreach(library IN LISTS libraries)
  cmake_path(GET library FILENAME name)
  file(REAL_PATH "${library}" real)
  file(INSTALL "${real}" DESTINATION "${CMAKE_INSTALL_PREFIX}/${library_dir}" RENAME "${name}")

  cmake_path(GET real FILENAME real_name)
  execute_process(COMMAND dpkg-query --search "*/${real_name}" OUTPUT_VARIABLE owner COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCH "^[^:,]+" package "${owner}")
  file(REAL_PATH "/usr/share/doc/${package}/copyright" licence)
  file(INSTALL "${licence}" DESTINATION "${CMAKE_INSTALL_PREFIX}/${doc_dir}/licences" RENAME "${name}.txt")
endforeach()
