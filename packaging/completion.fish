function __nova_offers
    set -l words (commandline -opc)
    set -l typed (commandline -ct)
    command nova complete $words[2..] "$typed" 2>/dev/null
end
complete -c nova -n '__nova_offers | string length -q' -f -a '(__nova_offers)'
