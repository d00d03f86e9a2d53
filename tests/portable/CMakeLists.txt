add_test(NAME same_files
         COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/same_files.sh $<TARGET_FILE:meshkiln> $<TARGET_FILE:meshkiln>)

# What the product's own libraries compute. same_bits.sh compares the other compilers' builds with it.
add_executable(digests EXCLUDE_FROM_ALL digests.cpp)
target_link_libraries(digests PRIVATE meshkiln_format meshkiln_paint meshkiln_simplify meshkiln_terrain)
