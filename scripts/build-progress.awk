# Of `pip install --verbose`, shows the crates as they are compiled, and the end of it if it fails.
{ lines[NR] = $0 }
$1 == "Compiling" { printf "%4d %s\n", ++crates, $2; fflush() }
/^Successfully installed/ { installed = 1 }
END { if (!installed) for (at = (NR > 60 ? NR - 60 : 1); at <= NR; at++) print lines[at] }
