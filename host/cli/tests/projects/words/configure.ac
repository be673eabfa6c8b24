AC_INIT([words], [1])
AC_CONFIG_HEADERS([config.h])
AC_PROG_CC
AC_CHECK_FUNCS([strndup no_such_function])
AC_CHECK_HEADERS([no_such_header.h])
AC_CHECK_SIZEOF([long])
AC_CHECK_LIB([no_such_library], [strlen])
AC_SEARCH_LIBS([log], [m])
AC_CONFIG_FILES([Makefile])
AC_OUTPUT
