add_test(NAME same_files
         COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/same_files.sh $<TARGET_FILE:meshkiln> $<TARGET_FILE:meshkiln>)

# same_bits.sh builds this itself, with each compiler. Here it only gets the warnings and the linter.
add_library(digests OBJECT digests.cpp)
target_link_libraries(digests PRIVATE meshkiln_mesh)
