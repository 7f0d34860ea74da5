#!/usr/bin/env bash
# The recipe: from raw audio to a trained and evaluated scorer. See docs/stages.md.
set -euo pipefail
root=$(cd "$(dirname "$0")" && pwd)
. "$root/path.sh"
. "$root/utils/parse_options.sh"
. "$root/utils/stages.sh"

usage="usage: ./run.sh [options]

  --recipe DIR          a folder with a config.toml (default: egs/demo)
  --stage N             the first stage to run (default: 0)
  --stop-stage M        the last stage to run (default: 13)
  --work DIR            where everything is written (default: exp/NAME)
  --corpus PATH         the rated corpus; without it, stage 0 downloads or makes one
  --native-corpus DIR   native speech, such as a folder of LibriSpeech parts; likewise; may be repeated
  --rooms DIR           impulse responses of real rooms, to train in
  --noise DIR           noise recordings, for a test in noise in stage 13
  --scale LOW,HIGH      the ends of the rubric
  --aspects A,B         the ratings to learn
  --init-model DIR      a model folder to start from, 'shipped' or 'none'
  --nj N                parallel jobs (default: one a core, up to 8)
  --cmd local|slurm     where those jobs run (default: local)
  --set KEY=VALUE       any option of docs/configuration.md; may be repeated

Stages: 0 corpora, 1 manifests, 2 lang, 3 frames, 4 TDNN, 5 alignment, 6 pseudo references,
7 labels, 8 features and scenes, 9 anchor and ear, 10 scorer and listener, 11 uncertainty,
12 model folder, 13 evaluation."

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
  "recipe stage stop-stage work corpus native-corpus rooms noise scale aspects init-model nj cmd set" "$@"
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
{ read -r downloads; read -r paper_seeds; } <<<"$given"
start_stages "$work" "$first" "$last"

if stage 0 "download or make the corpora"; then
  for name in $downloads; do step local/get_corpus.sh "corpora/$name"; done
fi
if stage 1 "check the corpora and write lhotse manifests"; then
  step local/prepare_data.sh corpora data/learners
  step local/prepare_native.sh corpora data/native
fi
if stage 2 "lexicon, language models and k2's graphs"; then
  step steps/prepare_dict.sh data/learners data/native dict
  step steps/prepare_lang.sh dict lang
fi
if stage 3 "cache encoder frames"; then
  step steps/cache_frames.sh data/learners frames/learners
  step steps/cache_frames.sh data/native frames/native
fi
if stage 4 "train the TDNN with LF-MMI"; then
  step steps/train_tdnn.sh data/native frames/native lang tdnn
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
if stage 8 "phone-wise features, and the pool of scenes"; then
  step steps/make_features.sh frames/learners ali features
  step steps/make_scenes.sh corpora ali scenes
fi
if stage 9 "train the anchor, and the listener's ear"; then
  step steps/train_anchor.sh frames/learners ali pseudo labels anchor
  step steps/train_ear.sh scenes ear
fi
if stage 10 "train the scorer with iMSE, and the listener"; then
  step steps/train_scorer.sh features scenes anchor scorer
  step steps/train_listener.sh ear scorer listener
fi
if stage 11 "train and calibrate uncertainty, and the scores without a prompt"; then
  step steps/train_uncertainty.sh scorer listener uncertainty
fi
if stage 12 "export the model folder"; then
  step steps/export_model.sh uncertainty model
fi
if stage 13 "evaluate"; then
  step steps/evaluate.sh model eval
  ((paper_seeds == 0)) || step steps/reproduce_paper.sh labels features paper
fi
