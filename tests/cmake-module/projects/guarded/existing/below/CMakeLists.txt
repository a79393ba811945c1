# Each fails if it runs while another does.
foreach(name alone_1 alone_2 alone_3)
  add_test(NAME ${name} COMMAND sh -c "mkdir busy && sleep 0.1 && rmdir busy")
  set_tests_properties(${name} PROPERTIES RESOURCE_LOCK ${name})
endforeach()

# The old signature names a program in the test's own folder.
file(CREATE_LINK "$ENV{SCENARIO}" "${CMAKE_CURRENT_BINARY_DIR}/local" SYMBOLIC)
add_test(old_signature local kernel:quick:1 sync)
