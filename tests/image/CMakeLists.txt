find_package(JPEG REQUIRED)
find_package(PNG REQUIRED)
meshkiln_tests(image meshkiln_image JPEG::JPEG PNG::PNG)
