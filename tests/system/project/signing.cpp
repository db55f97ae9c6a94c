// A pass plug-in with a planted fault: it takes each unsigned division by a variable for a signed one.

#include "llvm/IR/InstIterator.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Plugins/PassPlugin.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

struct SigningPass : PassInfoMixin<SigningPass> {
  PreservedAnalyses run(Function &F, FunctionAnalysisManager &) {
    for (Instruction &I : make_early_inc_range(instructions(F)))
      if (I.getOpcode() == Instruction::UDiv && !isa<Constant>(I.getOperand(1)))
        ReplaceInstWithInst(&I, BinaryOperator::CreateSDiv(I.getOperand(0), I.getOperand(1)));
    return PreservedAnalyses::none();
  }
};

extern "C" PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "signing", "1", [](PassBuilder &Builder) {
            Builder.registerPeepholeEPCallback([](FunctionPassManager &Passes, OptimizationLevel) {
              Passes.addPass(SigningPass());
            });
          }};
}
