testthat::test_check("primejump")
