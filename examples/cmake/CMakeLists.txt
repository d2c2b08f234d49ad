# Builds ../src with an installed cleave, and shows what it changed.
#
#   cmake -B build && cmake --build build
#
# For LTO add -DCMAKE_INTERPROCEDURAL_OPTIMIZATION=ON, and for Arm --toolchain cortex-m4.cmake.
cmake_minimum_required(VERSION 3.18)
set(CMAKE_BUILD_TYPE Release CACHE STRING "Cleave does nothing to unoptimized code.")
project(filter C)

# The plugin runs on the build machine, so a cross build must look outside the target's root.
find_package(Cleave 0.1 REQUIRED NO_CMAKE_FIND_ROOT_PATH)

add_executable(filter ../src/main.c ../src/filter.c)
target_link_libraries(filter PRIVATE Cleave::Cleave)

target_compile_options(filter PRIVATE -fopt-info-optimized)
target_link_options(filter PRIVATE -fopt-info-optimized)
