// GLib, with g_auto for our own types. It is for keyfit itself: no worker is linked with it.
#ifndef KF_CLEANUP_H
#define KF_CLEANUP_H

#include "base/process.h"

#include <glib.h>

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(kf_argv, kf_argv_free)

#endif
