primejump_add_test(report SOURCES browser.cpp page_test.cpp report_test.cpp
                   LIBRARIES primejump::engine fmt::fmt nlohmann_json::nlohmann_json)

# Without a browser, the tests in page_test.cpp are skipped. The sanitizers cannot see into one.
find_program(PRIMEJUMP_CHROMIUM NAMES chromium chromium-browser google-chrome
             DOC "The browser that the tests open reports in")
set(browser "")
if(PRIMEJUMP_CHROMIUM AND NOT CMAKE_BUILD_TYPE STREQUAL "Sanitize")
  set(browser ${PRIMEJUMP_CHROMIUM})
endif()
target_compile_definitions(report_tests PRIVATE PRIMEJUMP_CHROMIUM="${browser}")
