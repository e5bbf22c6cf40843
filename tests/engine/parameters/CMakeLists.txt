primejump_add_test(parameters
                   SOURCES average_test.cpp draws_test.cpp fit_test.cpp predict_test.cpp
                           zeros_test.cpp
                   LIBRARIES primejump::engine Boost::headers)
