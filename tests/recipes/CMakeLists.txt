add_test(NAME recipes COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/recipes_test.sh ${PROJECT_BINARY_DIR})
