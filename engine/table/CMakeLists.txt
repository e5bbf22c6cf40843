target_sources(primejump_engine PRIVATE
  cell_numbers.cpp coded_rows.cpp count_column.cpp counter.cpp counting_kernels.cpp counts.cpp
  declared_cells.cpp false_gaps.cpp gaps.cpp layout.cpp levels.cpp memory_sheet.cpp messages.cpp
  missing.cpp
  patterns.cpp profile.cpp read_table.cpp records.cpp selection.cpp shape.cpp sheet.cpp table.cpp
  tabulate.cpp text_file.cpp totals.cpp words.cpp)

# glibc has iconv, but where GNU libiconv is installed (conda, macOS) its header takes over.
# FindIconv does not notice that.
find_library(PRIMEJUMP_ICONV_LIBRARY iconv)
if(PRIMEJUMP_ICONV_LIBRARY)
  target_link_libraries(primejump_engine PRIVATE ${PRIMEJUMP_ICONV_LIBRARY})
endif()
