# Completion of everyshape for fish.

function __everyshape_runs
    set -l words (commandline -opc)
    set -q words[2]; and contains -- $words[2] $argv
end

# Takes the commands, as one word, and then the arguments of `complete`.
function __everyshape_offer
    complete -c everyshape -n "__everyshape_runs $argv[1]" $argv[2..]
end

function __everyshape_kinds
    string split ' ' 'out-of-bounds div-by-zero assert race uninit unwritten overflow malformed' \
        'shape signature broadcast release fixed-axis'
end

set -l first complete -c everyshape -f -n 'test (count (commandline -opc)) = 1'
$first -a check -d 'Prove C functions, .te programs or ONNX models'
$first -a shapes -d 'The shape of every tensor of an ONNX model'
$first -a bounds -d 'The part of each buffer that is read and written'
$first -a deps -d 'Hazards between statements, and parallel loops'
$first -a opt -d 'The same functions as fast C'
$first -a ir -d 'Print the verified loop IR'
$first -a prove -d 'Decide a claim about integers'
$first -a simplify -d 'Shorten a formula'
$first -l version -d 'Print the version'
complete -c everyshape -l help -d 'Print the options'

set -l readers 'check bounds deps opt ir'
set -l folders -x -a '(__fish_complete_directories)'
__everyshape_offer 'prove simplify' -f
__everyshape_offer $readers -l function -x -d 'Only this function'
__everyshape_offer $readers -l shape -x -d 'The extent of a pointer'
__everyshape_offer $readers -l writes -x -d 'A buffer whose every element must be stored'
__everyshape_offer $readers -l contracts -rF -d 'Directives from a side file'
__everyshape_offer $readers -l language -x -a 'c te onnx' -d 'What the input is'
__everyshape_offer $readers -s p $folders -d 'Flags from compile_commands.json'
__everyshape_offer $readers -s I $folders -d 'Look for headers here'
__everyshape_offer $readers -s D -x -d 'Define a macro'
__everyshape_offer $readers -s U -x -d 'Undefine a macro'
__everyshape_offer "$readers shapes prove simplify" -l assume -x -d 'What may be taken for granted'
__everyshape_offer 'check shapes bounds deps opt prove simplify' -l timeout -x -d 'Limit the time'
__everyshape_offer 'check shapes bounds deps opt prove' -l no-z3 -d 'Never run Z3'
__everyshape_offer 'shapes bounds prove simplify' -l format -x -a 'text json' -d 'The output'
__everyshape_offer check -l format -x -a 'text json sarif' -d 'The output'
__everyshape_offer deps -l format -x -a 'text json dot' -d 'The output'
__everyshape_offer check -l checks -x -a '(__fish_complete_list , __everyshape_kinds)' \
    -d 'Only these kinds of finding'
__everyshape_offer check -l strict -d 'Report all overflow, as errors'
__everyshape_offer check -l repro -rF -d 'Write a program that runs into the first error'
__everyshape_offer check -l allow-unknown -d 'Exit 0 where something is unknown'
__everyshape_offer check -l no-advice -d 'Give only the witness of an error'
__everyshape_offer check -s j -x -d 'The number of threads'
__everyshape_offer check -l at -x -d 'Say whether a model runs at this size'
__everyshape_offer 'check shapes' -l dim -x -d 'The range of a dimension of a model'
__everyshape_offer 'check prove' -l dump-smt $folders -d 'Write each question as SMT-LIB'
__everyshape_offer 'shapes opt' -s o -rF -d 'The file to write'
__everyshape_offer bounds -l line -x -d 'Only the statement on this line'
__everyshape_offer bounds -l iteration -d 'One iteration of that loop'
__everyshape_offer opt -l fast-math -d 'Reorder sums, and use vector maths'
__everyshape_offer opt -l target -x -a 'native sse2 avx2 avx512 neon' -d 'The vector instructions'
__everyshape_offer opt -l explain -d 'Print the steps'
__everyshape_offer prove -l batch -rF -d 'Answer one JSON question a line'
