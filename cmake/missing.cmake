# Stops, and names the Debian packages that provide `what`.
function(es_missing what)
  list(JOIN ARGN " " packages)
  message(FATAL_ERROR "The build needs ${what}. On Debian and Ubuntu:\n"
                      "  sudo apt install ${packages}\n")
endfunction()
