find_package(JPEG REQUIRED)
meshkiln_tests(paint meshkiln_paint JPEG::JPEG)
