# Bash completion for pathfind. Where nothing is offered, the shell completes file names.

_pathfind() {
  local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]}
  local command='' choices='' each
  local options='--config --agent --level --as --format --color --help --version'
  local formats='text json'

  # Bash splits --format=json into three words.
  [[ $word == = ]] && word=''
  [[ $before == = ]] && before=${COMP_WORDS[COMP_CWORD - 2]}

  for each in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
    case $each in check | route | show | info | init) command=${command:-$each} ;; esac
  done
  case $command in
    check)
      options+=' --strict --baseline --update-baseline --report --watch --jobs'
      formats+=' github junit'
      ;;
    show) options+=' --png' ;;
  esac

  case $before in
    --format | -f) choices=$formats ;;
    --as) choices='auto characters numbers maze movingai tmx tmj ldtk' ;;
    --color) choices='auto always never' ;;
    --config | -c | --agent | --level | --baseline | --report | --jobs | -j | --png) ;;
    *)
      [[ $command ]] || choices='check route show info init'
      [[ $word == -* ]] && choices=$options
      ;;
  esac
  mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}

complete -o default -F _pathfind pathfind
