#ifndef KF_PAGE_H
#define KF_PAGE_H

// From the JSON files in `results`, writes README.md and the charts there. The headline table in
// the README beside `results` is refreshed too.
void kf_write_page(const char *results);

#endif
