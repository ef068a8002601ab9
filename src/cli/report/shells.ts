import { shellWord } from "../../system/text.ts";
import type { Option } from "../command.ts";
import type { Place } from "./tree.ts";

/** Each script finds the command from the leading words, and keeps it as `/plan/claim`. */
const keyOf = ({ path }: Place) => path.map((word) => `/${word}`).join("");
const keysOf = (places: Place[]) => places.map(keyOf).filter(Boolean);
const namesFile = ({ value = "" }: Option) => /FILE|PATH|DIR|GLOB|FOLDER/.test(value);
const words = (list: readonly string[]) => shellWord(list.join(" ")) || "''";

function bashCase(place: Place): string {
  const values = place.options.filter(([, { value }]) => value).map(([flag, option]) =>
    `      ${flag}) offer=${words(option.choices ?? [])} files=${namesFile(option) ? 1 : ""} ;;`
  );
  const operands = words([...place.verbs.map(([name]) => name), ...place.choices]);
  return [
    `    "${keyOf(place)}") case $option in`,
    ...values,
    `      *) offer=${operands} files=${place.takesFiles ? 1 : ""}`,
    `         flags=${words(place.options.map(([flag]) => flag))} ;;`,
    "    esac ;;",
  ].join("\n");
}

const bash = (places: Place[]) =>
  `_dualring() {
  local at key= offer= flags= files= word=\${COMP_WORDS[COMP_CWORD]} option=$3 one
  for ((at = 1; at < COMP_CWORD; at++)); do
    case $key/\${COMP_WORDS[at]} in
      ${keysOf(places).join("|")}) key+=/\${COMP_WORDS[at]} ;;
      *) break ;;
    esac
  done
  # bash splits --flag=value into three words.
  [[ $word == = ]] && word=
  [[ $option == = ]] && option=\${COMP_WORDS[COMP_CWORD-2]}
  case $key in
${places.map(bashCase).join("\n")}
  esac
  [[ $word == -* || -z $offer$files ]] && offer=$flags files=
  COMPREPLY=($(compgen -W "$offer" -- "$word"))
  [[ $files ]] || return 0
  compopt -o filenames 2>/dev/null
  while IFS= read -r one; do COMPREPLY+=("$one"); done < <(compgen -f -- "$word")
}
complete -F _dualring dualring
`;

function zshCase(place: Place): string {
  const specs = place.options.map(([flag, option]) => {
    const { value, choices, type, help } = option;
    const action = choices ? `(${choices.join(" ")})` : namesFile(option) ? "_files" : " ";
    const takes = value ? `:${value.replaceAll(":", "\\:")}:${action}` : "";
    const meaning = help.replace(/[[\]\\:]/g, "\\$&");
    return `${type === "list" ? "*" : ""}${flag}${value ? "=" : ""}[${meaning}]${takes}`;
  });
  const operands = [...place.verbs.map((verb) => verb.join(":")), ...place.choices];
  const list = (items: string[]) => `(${items.map(shellWord).join(" ")})`;
  return `    "${keyOf(place)}") specs=${list(specs)}
      operands=${list(operands)} files=${place.takesFiles ? 1 : ""} ;;`;
}

const zsh = (places: Place[]) =>
  `#compdef dualring
_dualring() {
  local key= files= context state state_descr line
  local -a specs operands
  local -A opt_args
  while (( CURRENT > 2 )); do
    case $key/$words[2] in
      ${keysOf(places).join("|")}) key+=/$words[2]; shift words; (( CURRENT-- )) ;;
      *) break ;;
    esac
  done
  case $key in
${places.map(zshCase).join("\n")}
  esac
  _arguments -S $specs '*: :->operand' && return
  [[ $state == operand ]] || return 1
  (( $#operands )) && _describe command operands
  [[ -n $files ]] && _files
  (( compstate[nmatches] ))
}
if [[ $funcstack[1] == _dualring ]]; then _dualring "$@"; else compdef _dualring dualring; fi
`;

const fishWord = (text: string) => `'${text.replace(/['\\]/g, "\\$&")}'`;

function fishRules(place: Place): string[] {
  const rule = `complete -c dualring -n '__dualring_at "${keyOf(place)}"'`;
  return [
    ...place.verbs.map(([name, summary]) => `${rule} -a ${name} -d ${fishWord(summary)}`),
    ...place.choices.map((choice) => `${rule} -a ${choice}`),
    ...place.takesFiles ? [`${rule} -F`] : [],
    ...place.options.map(([flag, option]) => {
      const choices = option.choices ? ` -a ${fishWord(option.choices.join(" "))}` : "";
      const takes = !option.value ? "" : namesFile(option) ? " -r -F" : ` -x${choices}`;
      return `${rule} -l ${flag.slice(2)}${takes} -d ${fishWord(option.help)}`;
    }),
  ];
}

const fish = (places: Place[]) =>
  `function __dualring_at
    set -l key ''
    for word in (commandline -opc)[2..-1]
        contains -- "$key/$word" ${keysOf(places).join(" ")}; or break
        set key "$key/$word"
    end
    test "$key" = "$argv[1]"
end
complete -c dualring -e
complete -c dualring -f
${places.flatMap(fishRules).join("\n")}
`;

/** The completion script for each shell. None starts dualring, so a Tab costs nothing. */
export const SHELLS: Record<string, (places: Place[]) => string> = { bash, zsh, fish };
