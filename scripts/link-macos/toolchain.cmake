include("${CMAKE_CURRENT_LIST_DIR}/../../.cargo/offline-engine.cmake")
set(CMAKE_SYSTEM_NAME Darwin)
set(CMAKE_SYSTEM_PROCESSOR arm64)
# The engine would take its platform from the host.
set(WAMR_BUILD_PLATFORM darwin)
foreach(language C CXX ASM)
  set(CMAKE_${language}_COMPILER "${CMAKE_CURRENT_LIST_DIR}/cc")
endforeach()
# Apple's compiler runs the preprocessor on a .s file unasked.
set(CMAKE_ASM_FLAGS_INIT "-x assembler-with-cpp")
set(CMAKE_AR "${CMAKE_CURRENT_LIST_DIR}/ar" CACHE FILEPATH "")
# The archiver writes the index itself, and only a static library is made.
set(CMAKE_RANLIB true CACHE FILEPATH "")
set(CMAKE_INSTALL_NAME_TOOL true CACHE FILEPATH "")
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
