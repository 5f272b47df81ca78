#compdef nova
local -a offers
offers=(${(f)"$(command nova complete "${(@)words[2,CURRENT]}" 2>/dev/null)"})
if (( $#offers )); then
    compadd -a offers
else
    _files
fi
