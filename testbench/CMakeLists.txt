add_subdirectory(harness)

file(GLOB benches CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(bench IN LISTS benches)
  cmake_path(GET bench PARENT_PATH folder)
  if(NOT folder STREQUAL ${CMAKE_CURRENT_SOURCE_DIR}/harness)
    add_subdirectory(${folder})
  endif()
endforeach()
