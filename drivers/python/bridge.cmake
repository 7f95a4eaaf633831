# The harness as a library, which the process of a Python scheme loads. That process has Python's own functions.
file(GLOB sources CONFIGURE_DEPENDS "${CMAKE_CURRENT_LIST_DIR}/*.cpp")
add_library(cryptosweep-python MODULE EXCLUDE_FROM_ALL ${sources})
target_link_libraries(cryptosweep-python PRIVATE cryptosweep_protocol cryptosweep_policy)
target_compile_options(cryptosweep-python PRIVATE -O1)  # the time goes to Python, and the templates are many
set_target_properties(cryptosweep-python PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
