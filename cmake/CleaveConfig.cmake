# find_package(Cleave) gives the target Cleave::Cleave. What links it is compiled and linked with
# the plugin that fits the project's compiler, and can include <cleave.h>.
#
#   set(Cleave_ARGUMENTS disable=fold max-depth=4)    # optional; each is a -fplugin-arg-cleave-
#   find_package(Cleave REQUIRED)
#   target_link_libraries(filter PRIVATE Cleave::Cleave)
#
# It serves those of C, CXX and Fortran that are enabled by then, or those named as COMPONENTS.
# Cleave_<LANG>_PLUGIN is set to the file chosen for each.

if(CMAKE_VERSION VERSION_LESS 3.18)
  set(Cleave_FOUND FALSE)
  set(Cleave_NOT_FOUND_MESSAGE "Cleave needs CMake 3.18 or later.")
  return()
endif()
cmake_policy(PUSH)
cmake_policy(VERSION 3.18)

include("${CMAKE_CURRENT_LIST_DIR}/CleaveInstallation.cmake")
get_filename_component(_cleave_here "${CMAKE_CURRENT_LIST_DIR}" REALPATH)
get_filename_component(_cleave_root "${_cleave_here}/${_cleave_libdir}/cleave" ABSOLUTE)

# Sets ANSWER to what the command in the other arguments prints.
function(_cleave_ask answer)
  execute_process(COMMAND ${ARGN} OUTPUT_VARIABLE output OUTPUT_STRIP_TRAILING_WHITESPACE)
  set(${answer} "${output}" PARENT_SCOPE)
endfunction()

# Sets RESULT to the first plugin that the compiler of LANGUAGE can load: the one installed with
# this file, or else the one in the compiler's own directory. Otherwise sets PROBLEM.
function(_cleave_choose_plugin language result problem)
  set(name "${CMAKE_${language}_COMPILER}")
  if(NOT CMAKE_${language}_COMPILER_ID STREQUAL "GNU")
    set(${problem} "Cleave is a GCC plugin, but the ${language} compiler, ${name}, is not GCC \
(CMake calls it '${CMAKE_${language}_COMPILER_ID}')." PARENT_SCOPE)
    return()
  endif()
  separate_arguments(words UNIX_COMMAND "${CMAKE_${language}_COMPILER_ARG1}")
  set(compiler "${name}" ${words})
  _cleave_ask(target ${compiler} -dumpmachine)
  _cleave_ask(release ${compiler} -dumpfullversion)
  _cleave_ask(own_directory ${compiler} -print-file-name=plugin)

  set(reason "No plugin is installed for ${name} (GCC ${release} for ${target}).")
  foreach(directory "${_cleave_root}/${target}/${release}/plugin" "${own_directory}")
    set(plugin "${directory}/cleave.so")
    if(IS_ABSOLUTE "${plugin}" AND EXISTS "${plugin}")
      execute_process(COMMAND ${compiler} "-fplugin=${plugin}" -fsyntax-only -x c /dev/null
                      RESULT_VARIABLE status ERROR_VARIABLE errors)
      if(status EQUAL 0)
        set(${result} "${plugin}" PARENT_SCOPE)
        return()
      endif()
      set(reason "${name} cannot load the installed plugin: ${errors}")
    endif()
  endforeach()
  set(${problem} "${reason} In cleave's sources, run: make install TARGET_CC=${name}" PARENT_SCOPE)
endfunction()

function(_cleave_use_plugin language plugin)
  set(options ${Cleave_ARGUMENTS})
  list(TRANSFORM options PREPEND -fplugin-arg-cleave-)
  foreach(option "-fplugin=${plugin}" ${options})
    target_compile_options(Cleave::Cleave INTERFACE "$<$<COMPILE_LANGUAGE:${language}>:${option}>")
    # Under LTO the passes run when linking.
    target_link_options(Cleave::Cleave INTERFACE "$<$<LINK_LANGUAGE:${language}>:${option}>")
  endforeach()

  # The compiler searches its own directory already, and must keep it in its place in the order.
  get_filename_component(real "${plugin}" REALPATH)
  get_filename_component(headers "${real}/../../include" ABSOLUTE)
  if(EXISTS "${headers}/cleave.h" AND NOT EXISTS "${headers}/stddef.h")
    target_include_directories(Cleave::Cleave INTERFACE
                               "$<$<COMPILE_LANGUAGE:${language}>:${headers}>")
  endif()

  # A target cannot give its users' objects a dependency. So a new plugin makes CMake run again,
  # which changes this definition, which rebuilds them.
  file(MD5 "${plugin}" digest)
  target_compile_definitions(Cleave::Cleave INTERFACE
                             "$<$<COMPILE_LANGUAGE:${language}>:CLEAVE_PLUGIN_DIGEST=${digest}>")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${plugin}")
endfunction()

function(_cleave_find)
  get_property(languages GLOBAL PROPERTY ENABLED_LANGUAGES)
  list(FILTER languages INCLUDE REGEX "^(C|CXX|Fortran)$")
  unset(Cleave_NOT_FOUND_MESSAGE)
  if(NOT languages)
    set(Cleave_NOT_FOUND_MESSAGE "Enable C, CXX or Fortran before find_package(Cleave).")
  endif()
  foreach(language IN LISTS Cleave_FIND_COMPONENTS)
    if(NOT language IN_LIST languages)
      set(Cleave_NOT_FOUND_MESSAGE
          "The component '${language}' is not an enabled language among C, CXX and Fortran.")
    endif()
  endforeach()
  if(Cleave_FIND_COMPONENTS)
    set(languages ${Cleave_FIND_COMPONENTS})
  endif()
  foreach(language IN LISTS languages)
    if(NOT Cleave_NOT_FOUND_MESSAGE)
      _cleave_choose_plugin(${language} Cleave_${language}_PLUGIN Cleave_NOT_FOUND_MESSAGE)
      set(Cleave_${language}_PLUGIN "${Cleave_${language}_PLUGIN}" PARENT_SCOPE)
    endif()
  endforeach()

  if(Cleave_NOT_FOUND_MESSAGE)
    set(Cleave_FOUND FALSE PARENT_SCOPE)
    set(Cleave_NOT_FOUND_MESSAGE "${Cleave_NOT_FOUND_MESSAGE}" PARENT_SCOPE)
  elseif(NOT TARGET Cleave::Cleave)
    add_library(Cleave::Cleave INTERFACE IMPORTED)
    foreach(language IN LISTS languages)
      _cleave_use_plugin(${language} "${Cleave_${language}_PLUGIN}")
      if(NOT Cleave_FIND_QUIETLY)
        message(STATUS "Found Cleave ${Cleave_VERSION} for ${language}: ${Cleave_${language}_PLUGIN}")
      endif()
    endforeach()
  endif()
endfunction()

_cleave_find()
cmake_policy(POP)
