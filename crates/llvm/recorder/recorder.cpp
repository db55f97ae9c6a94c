// A plug-in for opt that prints, after each pass, only the symbols that the pass has changed.
//
// opt's own -print-changed either prints the whole module each time, or leaves out attributes and metadata.
// A record goes to standard error:
//
//   *** IR Record After PASS on function|scc|module ***
//   ; removed @name
//   ...a module with the changed symbols, without the declarations that they need...
//   *** IR Record End ***
//
// The first has the banner "*** IR Record Start ***" and holds everything. Debug information is left out, but for
// comments of the form "; at LINE:COLUMN FILE". A change that is overlooked here shows in a later record, or in opt's
// output, which llrefine compares with the sum of the records.

#include "llvm-c/Core.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Analysis/LazyCallGraph.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/AssemblyAnnotationWriter.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/TypeFinder.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Plugins/PassPlugin.h"
#include "llvm/Support/FormattedStream.h"

using namespace llvm;

namespace {

using Attachments = SmallVector<std::pair<unsigned, MDNode *>>;

// Holds an instruction's predicate, alignment, ordering or calling convention.
struct SubclassData : Value {
  static unsigned of(const Value &V) { return (V.*&SubclassData::getSubclassDataFromValue)(); }
};

// A hash that tells whether a symbol is worth printing again. LLVM uniques most things, so addresses stand for them.
class Fingerprint {
  SmallPtrSet<const Constant *, 16> Seen;

  void mix(uint64_t Word) { Hash = (rotl(Hash, 23) ^ Word) * 0x9e3779b97f4a7c15; }
  void mix(const void *Address) { mix(reinterpret_cast<uintptr_t>(Address)); }
  void mix(StringRef Text) { mix(uint64_t(hash_value(Text))); }

  void mix(const Attachments &All) {
    for (auto [Kind, Node] : All) {
      mix(Kind);
      mix(Node);
    }
  }

  void operands(const User &U) {
    for (const Value *Operand : U.operand_values()) {
      mix(Operand);
      auto *C = dyn_cast_or_null<Constant>(Operand);
      if (!C || isa<ConstantData>(C) || !Seen.insert(C).second)
        continue;
      if (auto *G = dyn_cast<GlobalValue>(C)) {
        mix(G->getName());
        Named.push_back(G->getName());
      } else {
        operands(*C);
      }
    }
  }

  void instruction(const Instruction &I) {
    mix(&I);
    mix(I.getType());
    mix(uint64_t(I.getOpcode()) << 32 | I.getRawSubclassOptionalData() << 16 | SubclassData::of(I));
    operands(I);
    Attachments All;
    I.getAllMetadataOtherThanDebugLoc(All);
    mix(All);
    if (auto *Call = dyn_cast<CallBase>(&I)) {
      mix(Call->getAttributes().getRawPointer());
    } else if (auto *Phi = dyn_cast<PHINode>(&I)) {
      for (const BasicBlock *Block : Phi->blocks())
        mix(Block);
    } else if (auto *Switch = dyn_cast<SwitchInst>(&I)) {
      for (auto Case : Switch->cases())
        mix(Case.getCaseValue());
    } else if (auto *Gep = dyn_cast<GetElementPtrInst>(&I)) {
      mix(Gep->getSourceElementType());
    } else if (auto *Slot = dyn_cast<AllocaInst>(&I)) {
      mix(Slot->getAllocatedType());
    } else if (auto *Shuffle = dyn_cast<ShuffleVectorInst>(&I)) {
      mix(Shuffle->getShuffleMaskForBitcode());
    }
  }

public:
  uint64_t Hash = 0;
  SmallVector<StringRef> Named;

  // All but a function's body.
  static Fingerprint head(const GlobalValue &G) {
    Fingerprint P;
    P.mix(G.getValueType());
    for (unsigned Field : {unsigned(G.getLinkage()), unsigned(G.getVisibility()), unsigned(G.getUnnamedAddr()),
                           unsigned(G.getThreadLocalMode()), unsigned(G.isDSOLocal()), unsigned(G.isDeclaration())})
      P.mix(Field);
    P.mix(G.getSection());
    P.mix(G.getComdat());
    P.operands(G);
    if (auto *Object = dyn_cast<GlobalObject>(&G)) {
      Attachments All;
      Object->getAllMetadata(All);
      P.mix(All);
    }
    if (auto *F = dyn_cast<Function>(&G)) {
      P.mix(F->getAttributes().getRawPointer());
      P.mix(F->getCallingConv());
      P.mix(F->getAlign().valueOrOne().value());
    } else if (auto *V = dyn_cast<GlobalVariable>(&G)) {
      P.mix(V->isConstant());
      P.mix(encode(V->getAlign()));
    }
    return P;
  }

  static Fingerprint body(const GlobalValue &G) {
    Fingerprint P;
    if (auto *F = dyn_cast<Function>(&G))
      for (const BasicBlock &Block : *F) {
        P.mix(&Block);
        for (const Instruction &I : Block)
          P.instruction(I);
      }
    return P;
  }
};

// Copies of some symbols, in a module of their own. They still refer to the originals, which print by name.
class Excerpt : AssemblyAnnotationWriter {
  Module Copy;
  DenseMap<const Value *, std::tuple<const DIFile *, unsigned, unsigned>> Places;

  void comment(const Value *V, raw_ostream &Out) {
    auto [File, Line, Column] = Places.lookup(V);
    if (!File || !Line)
      return;
    Out << "; at " << Line << ':' << Column << ' ';
    if (!File->getFilename().starts_with("/") && !File->getDirectory().empty())
      printEscapedString((File->getDirectory() + "/").str(), Out);
    printEscapedString(File->getFilename(), Out);
    Out << '\n';
  }

  void emitFunctionAnnot(const Function *F, formatted_raw_ostream &Out) override { comment(F, Out); }
  void emitInstructionAnnot(const Instruction *I, formatted_raw_ostream &Out) override { comment(I, Out); }

  void copyObject(const GlobalObject &From, GlobalObject &To) {
    if (const Comdat *Group = From.getComdat()) {
      To.setComdat(Copy.getOrInsertComdat(Group->getName()));
      To.getComdat()->setSelectionKind(Group->getSelectionKind());
    }
    To.copyMetadata(&From, 0);
    To.eraseMetadata(LLVMContext::MD_dbg);
  }

  void copyFunction(const Function &F) {
    Function *To = Function::Create(F.getFunctionType(), F.getLinkage(), F.getAddressSpace(), F.getName(), &Copy);
    To->copyAttributesFrom(&F);
    copyObject(F, *To);
    if (const DISubprogram *Program = F.getSubprogram(); Program && !F.isDeclaration())
      Places[To] = {Program->getFile(), Program->getLine(), 0};
    DenseMap<const Value *, Value *> Copies;
    for (auto [Old, New] : zip(F.args(), To->args())) {
      New.setName(Old.getName());
      Copies[&Old] = &New;
    }
    for (const BasicBlock &Block : F) {
      BasicBlock *NewBlock = BasicBlock::Create(F.getContext(), Block.getName(), To);
      Copies[&Block] = NewBlock;
      for (const Instruction &I : Block) {
        Instruction *New = I.clone();
        New->insertInto(NewBlock, NewBlock->end());
        New->setName(I.getName());
        Copies[&I] = New;
        if (const DILocation *Place = I.getDebugLoc())
          Places[New] = {Place->getFile(), Place->getLine(), Place->getColumn()};
      }
    }
    for (BasicBlock &Block : *To)
      for (Instruction &I : Block) {
        for (Use &Operand : I.operands())
          if (Value *New = Copies.lookup(Operand))
            Operand = New;
        if (auto *Phi = dyn_cast<PHINode>(&I))
          for (unsigned Edge = 0; Edge < Phi->getNumIncomingValues(); ++Edge)
            Phi->setIncomingBlock(Edge, cast_or_null<BasicBlock>(Copies.lookup(Phi->getIncomingBlock(Edge))));
      }
    stripDebugInfo(*To);
  }

public:
  explicit Excerpt(Module &M) : Copy("", M.getContext()) {}

  void copyHeader(const Module &M) {
    Copy.setDataLayout(M.getDataLayout());
    Copy.setTargetTriple(M.getTargetTriple());
    Copy.setModuleInlineAsm(M.getModuleInlineAsm());
    for (const NamedMDNode &List : M.named_metadata())
      if (!List.getName().starts_with("llvm.dbg.") && List.getName() != "llvm.gcov") {
        NamedMDNode *To = Copy.getOrInsertNamedMetadata(List.getName());
        for (const MDNode *Node : List.operands())
          To->addOperand(const_cast<MDNode *>(Node));
      }
  }

  void copy(GlobalValue &G) {
    Type *Ty = G.getValueType();
    if (auto *F = dyn_cast<Function>(&G)) {
      copyFunction(*F);
    } else if (auto *V = dyn_cast<GlobalVariable>(&G)) {
      auto *To = new GlobalVariable(Copy, Ty, V->isConstant(), V->getLinkage(),
                                    V->hasInitializer() ? V->getInitializer() : nullptr, V->getName(), nullptr,
                                    V->getThreadLocalMode(), V->getAddressSpace());
      To->copyAttributesFrom(V);
      copyObject(*V, *To);
    } else if (auto *A = dyn_cast<GlobalAlias>(&G)) {
      GlobalAlias::create(Ty, A->getAddressSpace(), A->getLinkage(), A->getName(), A->getAliasee(), &Copy)
          ->copyAttributesFrom(A);
    } else if (auto *I = dyn_cast<GlobalIFunc>(&G)) {
      auto *To = GlobalIFunc::create(Ty, I->getAddressSpace(), I->getLinkage(), I->getName(), I->getResolver(), &Copy);
      To->setVisibility(I->getVisibility());
      To->setDSOLocal(I->isDSOLocal());
      copyObject(*I, *To);
    }
  }

  void print(raw_ostream &Out) {
    // A number would mean another type in each record.
    TypeFinder Types;
    Types.run(Copy, false);
    for (StructType *Ty : Types)
      if (!Ty->isLiteral() && !Ty->hasName())
        Ty->setName("unnamed");
    Copy.print(Out, this);
  }
};

enum class Scope { Function, Scc, Module };

class Recorder {
  struct Known {
    uint64_t Head = 0, Body = 0;
    std::vector<std::string> Named;
  };

  // What a running pass was given. By the time that it ends, that may be gone.
  struct Unit {
    Scope Reach;
    std::vector<std::string> Functions;
  };

  Module *M = nullptr;
  bool Declined = false;
  StringMap<Known> Symbols;
  std::vector<Unit> Running;

  static void addUsers(const Value &V, std::vector<std::string> &Names) {
    for (const User *U : V.users())
      if (auto *I = dyn_cast<Instruction>(U)) {
        if (I->getParent() && I->getFunction())
          Names.push_back(I->getFunction()->getName().str());
      } else if (isa<GlobalValue>(U)) {
        Names.push_back(U->getName().str());
      } else {
        addUsers(*U, Names);
      }
  }

  // A number would mean another variable once an earlier one is deleted.
  static void nameVariables(Module &M) {
    for (GlobalValue &G : M.global_values())
      if (!G.hasName())
        G.setName("unnamed");
  }

  // Looks at the unit, and from whatever has changed, at its neighbours.
  void record(const Twine &Banner, const Unit &Given) {
    std::vector<std::string> Pending = Given.Functions;
    if (Given.Reach == Scope::Module) {
      nameVariables(*M);
      for (GlobalValue &G : M->global_values())
        Pending.push_back(G.getName().str());
      for (StringRef Name : Symbols.keys())
        if (!M->getNamedValue(Name))
          Pending.push_back(Name.str());
    }
    StringSet<> Seen;
    SetVector<GlobalValue *> Changed;
    std::vector<std::string> Removed;
    for (size_t Next = 0; Next < Pending.size(); ++Next) {
      std::string Name = Pending[Next];
      if (!Seen.insert(Name).second)
        continue;
      GlobalValue *G = M->getNamedValue(Name);
      if (!G) {
        if (auto Old = Symbols.find(Name); Old != Symbols.end()) {
          append_range(Pending, Old->second.Named);
          Symbols.erase(Old);
          Removed.push_back(Name);
        }
        continue;
      }
      auto [Entry, IsNew] = Symbols.try_emplace(Name);
      Known &Old = Entry->second;
      Fingerprint Head = Fingerprint::head(*G);
      bool SameHead = !IsNew && Head.Hash == Old.Head;
      // A function pass may not touch another function's body.
      if (SameHead && Given.Reach == Scope::Function && Next > 0)
        continue;
      Fingerprint Body = Fingerprint::body(*G);
      if (SameHead && Body.Hash == Old.Body)
        continue;
      if (is_contained(Head.Named, "") || is_contained(Body.Named, "")) {
        nameVariables(*M);
        Head = Fingerprint::head(*G);
        Body = Fingerprint::body(*G);
      }
      append_range(Pending, Old.Named);
      Old = {Head.Hash, Body.Hash, {}};
      for (StringRef Named : concat<StringRef>(Head.Named, Body.Named))
        Old.Named.push_back(Named.str());
      append_range(Pending, Old.Named);
      if (!SameHead && Given.Reach == Scope::Scc)
        addUsers(*G, Pending);
      Changed.insert(G);
      // The address of a block is printed with the block's number, which any change to its function may shift.
      if (auto *F = dyn_cast<Function>(G))
        for (BasicBlock &Block : *F)
          if (const BlockAddress *Address = BlockAddress::lookup(&Block)) {
            std::vector<std::string> Holders;
            addUsers(*Address, Holders);
            for (const std::string &Holder : Holders)
              if (GlobalValue *H = M->getNamedValue(Holder))
                Changed.insert(H);
          }
    }
    if (Changed.empty() && Removed.empty() && Given.Reach != Scope::Module)
      return;

    std::string Text;
    raw_string_ostream Out(Text);
    Out << "\n*** IR Record " << Banner << " ***\n";
    for (const std::string &Name : Removed) {
      Module Scratch("", M->getContext());
      auto *G = new GlobalVariable(Scratch, Type::getInt8Ty(M->getContext()), false, GlobalValue::ExternalLinkage,
                                   nullptr, Name);
      Out << "; removed ";
      G->printAsOperand(Out, false);
      Out << '\n';
    }
    Excerpt Part(*M);
    if (Given.Reach == Scope::Module)
      Part.copyHeader(*M);
    for (GlobalValue *G : Changed)
      Part.copy(*G);
    Part.print(Out);
    errs() << Text + "*** IR Record End ***\n";
  }

public:
  void before(const Any &IR) {
    Unit Given{Scope::Function, {}};
    if (auto *Whole = any_cast<const Module *>(&IR)) {
      Given.Reach = Scope::Module;
      if (!M) {
        M = const_cast<Module *>(*Whole);
        // To name these would change the report, or what passes do with them.
        Declined = any_of(M->global_values(), [](GlobalValue &G) {
          return !G.hasName() && (isa<Function>(G) || !G.hasLocalLinkage());
        });
        if (!Declined)
          record("Start", Given);
      }
    } else if (auto *F = any_cast<const Function *>(&IR)) {
      Given.Functions.push_back((*F)->getName().str());
    } else if (auto *L = any_cast<const Loop *>(&IR)) {
      Given.Functions.push_back((*L)->getHeader()->getParent()->getName().str());
    } else if (auto *Scc = any_cast<const LazyCallGraph::SCC *>(&IR)) {
      Given.Reach = Scope::Scc;
      for (const LazyCallGraph::Node &Node : **Scc)
        Given.Functions.push_back(Node.getName().str());
    }
    Running.push_back(std::move(Given));
  }

  void after(StringRef Pass) {
    if (Running.empty())
      return;
    Unit Given = std::move(Running.back());
    Running.pop_back();
    const char *Reach = Given.Reach == Scope::Module ? "module" : Given.Reach == Scope::Scc ? "scc" : "function";
    if (M && !Declined)
      record("After " + Pass + " on " + Reach, Given);
  }
};

void registerRecorder(PassBuilder &Builder) {
  // Another release lays its classes out differently. Only the C interface is safe until this is known.
  unsigned Major, Minor, Patch;
  LLVMGetVersion(&Major, &Minor, &Patch);
  if (Major != LLVM_VERSION_MAJOR || Minor != LLVM_VERSION_MINOR)
    return;
  PassInstrumentationCallbacks *Callbacks = Builder.getPassInstrumentationCallbacks();
  if (!Callbacks)
    return;
  auto R = std::make_shared<Recorder>();
  Callbacks->registerBeforeNonSkippedPassCallback([R](StringRef, Any IR) { R->before(IR); });
  Callbacks->registerAfterPassCallback([R](StringRef Pass, Any, const PreservedAnalyses &) { R->after(Pass); });
  Callbacks->registerAfterPassInvalidatedCallback([R](StringRef Pass, const PreservedAnalyses &) { R->after(Pass); });
}

} // namespace

extern "C" PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "llrefine-recorder", "1", registerRecorder};
}
