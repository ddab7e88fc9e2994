# What lets a run that was killed be started again with the same command.
rerun-incomplete: true
nolock: true
keep-going: true
