/* Linked into the static Linux binary. To look up a name, glibc loads the modules that
 * /etc/nsswitch.conf lists. Those belong to the machine's own glibc, and can crash a program that
 * carries another. So this keeps it to the two sources that are built in. */

#include <nss.h>

#if !__GLIBC_PREREQ(2, 34)
#error "Before glibc 2.34, even the sources files and dns are modules."
#endif

__attribute__((constructor)) static void use_built_in_sources(void) {
  __nss_configure_lookup("hosts", "files dns");
  __nss_configure_lookup("passwd", "files");
}
