#!/usr/bin/env bash
# The recipe: from raw audio to a trained and evaluated scorer. See docs/stages.md.
set -euo pipefail
root=$(cd "$(dirname "$0")" && pwd)
. "$root/path.sh"
. "$root/utils/parse_options.sh"

usage="usage: ./run.sh [options]

  --recipe DIR          a folder with a config.toml (default: egs/demo)
  --stage N             the first stage to run (default: 0)
  --stop-stage M        the last stage to run (default: 13)
  --work DIR            where everything is written (default: exp/NAME)
  --corpus PATH         the rated corpus; without it, stage 0 downloads or makes one
  --native-corpus DIR   a folder of LibriSpeech parts; likewise
  --noise DIR           noise recordings, for a test in noise in stage 13
  --scale LOW,HIGH      the ends of the rubric
  --aspects A,B         the ratings to learn
  --init-model DIR      a model folder to start from, 'shipped' or 'none'
  --nj N                parallel jobs (default: one a core, up to 8)
  --cmd local|slurm     where those jobs run (default: local)
  --set KEY=VALUE       any option of docs/configuration.md; may be repeated

Stages: 0 corpora, 1 manifests, 2 lang, 3 frames, 4 TDNN, 5 alignment, 6 pseudo references,
7 labels, 8 features, 9 anchor and ear, 10 scorer and listener, 11 uncertainty, 12 model folder,
13 evaluation."

recipe='' first=0 last=13 work='' settings=()
take_option() {
  case $1 in
    recipe) recipe=$2 ;;
    work) work=$2 ;;
    stage) first=$(number_up_to 13 "$@") ;;
    stop-stage) last=$(number_up_to 13 "$@") ;;
    nj | cmd) settings+=("--set=run.$1=$2") ;;
    *) settings+=("--$1=$2") ;;
  esac
}
parse_options "$usage" \
  "recipe stage stop-stage work corpus native-corpus noise scale aspects init-model nj cmd set" "$@"
((first <= last)) || wrong_call "--stage $first is after --stop-stage $last."
# A work folder keeps its recipe, or a call without --recipe would retrain it as the demo.
[[ -n $recipe || -z $work || ! -f $work/recipe.txt ]] || recipe=$(<"$work/recipe.txt")
recipe=${recipe:-$root/egs/demo}
[[ -d $recipe ]] || recipe=$root/$recipe
[[ -f $recipe/config.toml ]] || wrong_call "$recipe has no config.toml. Try --recipe egs/demo."
recipe=$(cd "$recipe" && pwd)
work=${work:-$root/exp/$(basename "$recipe")}
[[ $work == /* ]] || work=$PWD/$work

"$root/utils/setup.sh"
# The first command locks this file, which then stays locked until the run and its jobs have ended.
mkdir -p "$work"
exec 9>"$work/.lock"
given=$("$SSE_PYTHON" -m sse_py.recipe.configure --lock 9 \
  --config "$recipe/config.toml" --work "$work" ${settings[@]+"${settings[@]}"})
echo "$recipe" >"$work/recipe.txt"
{ read -r corpus; read -r native; read -r init_model; read -r paper_seeds; } <<<"$given"
# An initial model brings its TDNN and its listener, and then no step needs native speech.
from_nothing() { [[ $init_model == none ]]; }
if from_nothing; then other_speech=native; else other_speech=learners; fi
takes=(data/learners frames/learners frames/native tdnn takes)

stage() {
  ((first <= $1 && $1 <= last)) && echo "$(date '+%F %T') == Stage $1: $2" >&2
}
# usage: step SCRIPT PATH...   A path that is not absolute lies in the work folder.
step() {
  local path paths=()
  for path in "${@:2}"; do
    if [[ $path == /* ]]; then paths+=("$path"); else paths+=("$work/$path"); fi
  done
  "$root/$1" --config "$work/config.json" --log-dir "$work/log" "${paths[@]}"
}

if stage 0 "download or make the corpora"; then
  [[ -n $corpus ]] || step local/get_corpus.sh corpora/learners
  [[ -n $native ]] || ! from_nothing || step local/get_corpus.sh corpora/native
fi
if stage 1 "check the corpora and write manifests"; then
  step local/prepare_data.sh "${corpus:-corpora/learners}" data/learners
  ! from_nothing || step local/prepare_native.sh "${native:-corpora/native}" data/native
fi
if stage 2 "lexicon, language models and graphs"; then
  step steps/prepare_dict.sh "data/$other_speech" dict
  step steps/prepare_lang.sh dict lang
fi
if stage 3 "cache encoder frames"; then
  step steps/cache_frames.sh data/learners frames/learners
  ! from_nothing || step steps/cache_frames.sh data/native frames/native
fi
if stage 4 "train the TDNN with LF-MMI, or take the initial model's"; then
  if from_nothing; then
    step steps/train_tdnn.sh data/native frames/native lang tdnn
  else
    step steps/reuse_tdnn.sh tdnn
  fi
fi
if stage 5 "align recordings to their prompts"; then
  step steps/align.sh data/learners frames/learners tdnn ali
fi
if stage 6 "decode and align pseudo references"; then
  step steps/decode_pseudo.sh data/learners lang ali pseudo
fi
if stage 7 "label pseudo references with NMI"; then
  step steps/label_pseudo.sh data/learners pseudo labels
fi
if stage 8 "phone-wise features"; then
  step steps/make_features.sh frames/learners ali features
  step steps/perturb_features.sh data/learners frames/learners tdnn ali "data/$other_speech" \
    "frames/$other_speech" perturbed
  ! from_nothing ||
    step steps/prepare_takes.sh data/learners frames/learners data/native frames/native tdnn ali takes
fi
if stage 9 "train the anchor, and the listener's ear, voices and fillers"; then
  step steps/train_anchor.sh frames/learners ali pseudo labels anchor
  ! from_nothing || step steps/train_ear.sh "${takes[@]}" ear
  ! from_nothing || step steps/train_voices.sh "${takes[@]}" data/native voices
  ! from_nothing ||
    step steps/train_fillers.sh data/learners frames/learners data/native frames/native tdnn ali fillers
fi
if stage 10 "train the scorer with iMSE, and the listener"; then
  step steps/train_scorer.sh data/learners frames/learners ali labels features perturbed anchor scorer
  if from_nothing; then
    step steps/train_listener.sh "${takes[@]}" ali ear voices fillers scorer listener
  else
    step steps/reuse_listener.sh listener
  fi
fi
if stage 11 "train and calibrate uncertainty, and the scores without a prompt"; then
  step steps/spoil_speech.sh data/learners frames/learners tdnn ali features spoilt
  step steps/transcribe_answers.sh data/learners frames/learners tdnn ali features listener answers
  step steps/train_uncertainty.sh data/learners frames/learners tdnn ali scorer listener \
    pseudo features perturbed "data/$other_speech" "frames/$other_speech" spoilt answers uncertainty
fi
if stage 12 "export the model folder"; then
  step steps/export_model.sh data/learners frames/learners tdnn ali scorer listener \
    uncertainty model
fi
if stage 13 "evaluate"; then
  step steps/shift_channels.sh data/learners uncertainty model shifts/channels
  step steps/shift_ages.sh data/learners features anchor shifts/ages
  step steps/measure_hearing.sh data/learners model hearing
  step steps/evaluate.sh data/learners frames/learners ali features anchor scorer uncertainty \
    model shifts/channels shifts/ages hearing eval
  ((paper_seeds == 0)) ||
    step steps/reproduce_paper.sh data/learners frames/learners ali pseudo labels features paper
fi
