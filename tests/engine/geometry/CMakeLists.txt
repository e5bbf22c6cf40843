primejump_add_test(geometry SOURCES geometry_test.cpp poisson_test.cpp
                   LIBRARIES primejump::engine Eigen3::Eigen)
