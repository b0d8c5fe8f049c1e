# The emulator's library is built from copies of the kernels with an indexing fault in each kind of
# step. A fault is dormant unless FOOTHILL_PLANT names it, so one build serves all the tests.

# In `file`, `right` becomes `wrong`, in which @ is 1 for a fault that is awake and else 0. The Grid
# test of `operator` must notice.
macro(plant kind operator file right wrong)
  if(NOT DEFINED text_of_${file})
    file(READ "${PROJECT_SOURCE_DIR}/src/cuda/steps/${file}" text_of_${file})
    list(APPEND planted_files ${file})
  endif()
  string(FIND "${text_of_${file}}" "${right}" found)
  if(found EQUAL -1)
    message(FATAL_ERROR "${file} no longer holds '${right}', where the fault ${kind} is planted")
  endif()
  string(REPLACE "@" "emulator::IsPlanted(\"${kind}\")" fault "${wrong}")
  string(REPLACE "${right}" "${fault}" text_of_${file} "${text_of_${file}}")
  list(APPEND planted_faults ${kind}:${operator})
endmacro()

plant(Attention aclnnFlashAttentionScore attention/forward.cu
  "scoring.Score(row, key, own[key])" "scoring.Score(row, key, own[key / (1 + @)])")
plant(AttentionBackward aclnnFlashAttentionScoreGrad attention/backward.cu
  "team.Share(width," "team.Share(width - @,")
plant(Bag aclnnEmbeddingBag bag/kernels.cu "i < end" "i + @ < end")
plant(Categorical aclnnMultinomial random/choices.cu "Bisect(length - 1," "@ + Bisect(length - 1,")
plant(Compact aclnnMaskedSelect compact/kernels.cu "from.Get(number)" "from.Get(number - @)")
plant(Convolution aclnnConvolution convolution/forward.cu "first + column" "first + column + @")
plant(ConvolutionBackward aclnnConvolutionBackward convolution/backward.cu
  "outputs, first, columns" "outputs, first + @, columns")
plant(Copy aclnnCat copy/kernels.cu "tile - its.first_tile," "tile - its.first_tile + @,")
plant(CrossEntropy aclnnSoftmaxCrossEntropyWithLogits cross_entropy/kernels.cu
  "labels.Get<double>(row, i)" "labels.Get<double>(row, i / (1 + @))")
plant(Ctc aclnnCtcLoss ctc/kernels.cu "merge(frames, last)" "merge(frames, last / (1 + @))")
plant(CtcBackward aclnnCtcLossBackward ctc/kernels.cu "own[2 * i + 1]" "own[2 * i + 1 + @]")
plant(Distance aclnnCdist distance/kernels.cu "points.depth : 0" "points.depth - @ : 0")
plant(DistanceBackward aclnnCdistBackward distance/kernels.cu "column = 0" "column = @")
plant(Fill aclnnInplaceFillScalar fill/kernels.cu
  "StrideOver(a.words.locate.count()," "StrideOver(a.words.locate.count() + @,")
plant(Gather aclnnIndexSelect gather/gather.cu "index * indexed" "index / (1 + @) * indexed")
plant(GridSample aclnnGridSampler2D grid_sample/kernels.cu
  "tap.pixel + along.index * stride" "tap.pixel + along.index / (1 + @) * stride")
plant(Interpolate aclnnUpsampleBilinear2d resample/kernels.cu
  "transposed ? row : column" "transposed ? row : column / (1 + @)")
plant(Literal aclnnCtcLoss fill/kernels.cu "= values[i]" "= values[i / (1 + @)]")
plant(Map aclnnForeachLerpScalar map/floats.cu
  "CountInQuad(entry[Word::kElements].integer," "CountInQuad(entry[Word::kElements].integer + @,")
plant(Matmul aclnnMm matmul/kernels.cu "team.Share(depth," "team.Share(depth - @,")
plant(MultilabelMargin aclnnMultilabelMarginLoss multilabel_margin/kernels.cu
  "k < counts[row]" "k + @ < counts[row]")
plant(Nonzero aclnnNonzero compact/kernels.cu "axis * pitch + place" "axis * pitch + place / (1 + @)")
plant(Normalize aclnnLayerNorm normalize/kernels.cu "i < count ?" "i + @ < count ?")
plant(NormalizeBackward aclnnLayerNormBackward normalize/kernels.cu "i >= count)" "i + @ >= count)")
plant(NumberRuns aclnnRepeatInterleave compact/kernels.cu "<= place" "<= place - @")
plant(Permutation aclnnRandperm random/choices.cu "Set(latest, place)" "Set(latest, place / (1 + @))")
plant(Pool aclnnMaxPool2dWithIndices pool/kernels.cu "tap < window.taps[2]" "tap + @ < window.taps[2]")
plant(QuantizedMatmul aclnnWeightQuantBatchMatmulV2 matmul/quantized.cu
  "One(scale, group, column)" "One(scale, group, column / (1 + @))")
plant(Random aclnnSimThreadExponential random/kernels.cu "at < a.end)" "at < a.end + @)")
plant(Recurrent aclnnLSTM recurrent/kernels.cu
  "terms.Get<double>(time, b," "terms.Get<double>(time / (1 + @), b,")
plant(RecurrentBackward aclnnLstmBackward recurrent/kernels.cu "(time - 1, b, i)" "(time - 1 + @, b, i)")
plant(Reduce aclnnReduceSum reduce/kernels.cu "i >= used" "i + @ >= used")
plant(Resample aclnnUpsampleNearest2d resample/kernels.cu "side.resized, i)" "side.resized, i / (1 + @))")
plant(Scan aclnnCumsum scan/kernels.cu "op.Read(x.At(line, i))" "op.Read(x.At(line, i / (1 + @)))")
plant(Scatter aclnnScatterAdd gather/scatter.cu "rank >= own.count()" "rank + @ >= own.count()")
plant(Search aclnnSearchSorted search/kernels.cu "Bisect(length, passes)" "Bisect(length - @, passes)")
plant(Sort aclnnSort sort/kernels.cu ">= used) continue" ">= used - @) continue")
plant(SortSlices aclnnUniqueDim sort/kernels.cu "number = 0" "number = @")
plant(TokenFilter aclnnApplyTopKTopP token_filter/kernels.cu "< counts[row]" "< counts[row] + @")
plant(Uncompact aclnnInplaceMaskedScatter compact/kernels.cu "from.Get(place)" "from.Get(place / (1 + @))")

file(GLOB_RECURSE sound_kernels CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/src/cuda/*.cu")
foreach(file IN LISTS planted_files)
  set(original "${PROJECT_SOURCE_DIR}/src/cuda/steps/${file}")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${original}")
  set(text "#line 1 \"src/cuda/steps/${file}\"\n${text_of_${file}}")
  file(CONFIGURE OUTPUT "planted/${file}" CONTENT "@text@" @ONLY)
  list(REMOVE_ITEM sound_kernels "${original}")
  list(APPEND original_kernels "${original}")
  list(APPEND planted_kernels "${CMAKE_CURRENT_BINARY_DIR}/planted/${file}")
endforeach()
set_source_files_properties(${sound_kernels} ${original_kernels} ${planted_kernels}
  PROPERTIES LANGUAGE CXX)
