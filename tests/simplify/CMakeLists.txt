meshkiln_tests(simplify meshkiln_simplify)
# Unoptimised, these tests take longer to run than optimising them does.
target_compile_options(test_simplify PRIVATE -O1)
