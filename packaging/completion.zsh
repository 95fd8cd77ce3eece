#compdef everyshape

local -a commands assume timeout limits format reading dim output dump_smt kinds options
commands=(
  'check:prove C functions, .te programs or ONNX models'
  'shapes:the shape of every tensor of an ONNX model'
  'bounds:the part of each buffer that is read and written'
  'deps:hazards between statements, and parallel loops'
  'opt:the same functions as fast C'
  'ir:print the verified loop IR'
  'prove:decide a claim about integers'
  'simplify:shorten a formula'
)

if ((CURRENT == 2)); then
  if [[ $PREFIX == -* ]]; then compadd -- --help --version; else _describe command commands; fi
  return
fi

assume=('*--assume=[what may be taken for granted]:condition: ')
timeout=('--timeout=[limit the time]:seconds: ')
limits=($timeout '--no-z3[never run Z3]')
format=('--format=[the form of the output]:format:(text json)')
dim=('*--dim=[the range of a dimension of a model]:name=first..last: ')
output=('-o+[the file to write]:file:_files')
dump_smt=('--dump-smt=[write each question as SMT-LIB]:folder:_files -/')
reading=(
  $assume
  '*--function=[only this function]:name: '
  '*--shape=[the extent of a pointer]:extent: '
  '*--writes=[a buffer whose every element must be stored]:buffer: '
  '*--contracts=[directives from a side file]:file:_files'
  '--language=[what the input is]:language:(c te onnx)'
  '-p+[flags from compile_commands.json]:build folder:_files -/'
  '*-D+[define a macro]:macro: '
  '*-U+[undefine a macro]:macro: '
  '*-I+[look for headers here]:folder:_files -/'
)
kinds=(out-of-bounds div-by-zero assert race uninit unwritten overflow malformed shape signature
       broadcast release fixed-axis)
local programs='*:file:_files -g "*.(#i)(c|h|te)(-.)"'

case $words[2] in
  check) options=(
    $reading $limits $dim $dump_smt
    '--format=[the form of the output]:format:(text json sarif)'
    "*--checks=[only these kinds of finding]:kind:_values -s , kind $kinds"
    '--strict[report all overflow, as errors]'
    '--repro=[write a program that runs into the first error]:file:_files'
    '--allow-unknown[exit 0 where something is unknown]'
    '--no-advice[give only the witness of an error]'
    '-j+[the number of threads]:threads: '
    '--at=[say whether a model runs at this size]:name=size,...: '
    '*:file:_files -g "*.(#i)(c|h|te|onnx)(-.)"') ;;
  shapes) options=($assume $limits $format $dim $output '*:model:_files -g "*.(#i)onnx(-.)"') ;;
  bounds) options=(
    $reading $limits $format $programs
    '--line=[only the statement on this line]:line: '
    '--iteration[one iteration of that loop]') ;;
  deps) options=(
    $reading $limits $programs '--format=[the form of the output]:format:(text json dot)') ;;
  opt) options=(
    $reading $limits $output $programs
    '--fast-math[reorder sums, and use vector maths]'
    '--target=[the vector instructions]:target:(native sse2 avx2 avx512 neon)'
    '--explain[print the steps]') ;;
  ir) options=($reading $programs) ;;
  prove) options=(
    $assume $limits $format $dump_smt ':claim: '
    '--batch=[answer one JSON question a line]:file:_files') ;;
  simplify) options=($assume $timeout $format ':formula: ') ;;
esac

shift words
((CURRENT--))
_arguments -S $options '--help[the options of this command]'
