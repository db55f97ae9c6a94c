//! Handles on LLVM's objects, for the getters that inkwell lacks. All of the crate's unsafe code is here.
//!
//! A handle lives no longer than its module, which nothing changes while handles exist. As in LLVM's C interface, a
//! getter is for one kind of value only, and its caller has matched on the kind or the opcode.

#![allow(unsafe_code)]

use std::ffi::{CStr, c_char, c_uint};
use std::iter::successors;
use std::marker::PhantomData;
use std::ptr::null_mut;
use std::sync::Once;

use inkwell::attributes::{Attribute, AttributeLoc};
use inkwell::context::Context;
use inkwell::llvm_sys::analysis::{LLVMVerifierFailureAction, LLVMVerifyFunction};
use inkwell::llvm_sys::core::*;
use inkwell::llvm_sys::prelude::*;
use inkwell::llvm_sys::target::*;
use inkwell::llvm_sys::*;
use inkwell::memory_buffer::MemoryBuffer;
use inkwell::module::Module;
use inkwell::values::AsValueRef;

/// Parses text or bitcode. inkwell's function for this leaks the input.
pub fn parse<'m>(context: &'m Context, bytes: &[u8]) -> Result<Module<'m>, String> {
    // Upgrading debug information runs the verifier, and aborts if the module is invalid.
    static OPTIONS: Once = Once::new();
    OPTIONS.call_once(|| {
        let arguments = [c"llrefine".as_ptr(), c"-disable-auto-upgrade-debug-info".as_ptr()];
        unsafe { support::LLVMParseCommandLineOptions(2, arguments.as_ptr(), c"".as_ptr()) };
    });
    let buffer = MemoryBuffer::create_from_memory_range_copy(bytes, "input");
    let (mut module, mut error) = (null_mut(), null_mut());
    unsafe {
        match ir_reader::LLVMParseIRInContext2(context.raw(), buffer.as_mut_ptr(), &mut module, &mut error) {
            0 => Ok(Module::new(module)),
            _ => Err(take_message(error)),
        }
    }
}

unsafe fn take_message(message: *mut c_char) -> String {
    let text = unsafe { CStr::from_ptr(message) }.to_string_lossy().into_owned();
    unsafe { LLVMDisposeMessage(message) };
    text
}

unsafe fn borrow<'m>(start: *const c_char, len: usize) -> &'m [u8] {
    if len == 0 { &[] } else { unsafe { std::slice::from_raw_parts(start.cast(), len) } }
}

/// Reads a list that LLVM copies into the caller's array.
fn copy_out<T>(count: c_uint, fill: impl FnOnce(*mut *mut T)) -> Vec<*mut T> {
    let mut items = vec![null_mut(); count as usize];
    if count > 0 {
        fill(items.as_mut_ptr());
    }
    items
}

trait FromRaw<Raw> {
    fn from_raw(raw: Raw) -> Self;
}

impl<T> FromRaw<T> for T {
    fn from_raw(raw: T) -> Self {
        raw
    }
}

impl FromRaw<LLVMBool> for bool {
    fn from_raw(raw: LLVMBool) -> Self {
        raw != 0
    }
}

impl FromRaw<LLVMValueRef> for Value<'_> {
    fn from_raw(raw: LLVMValueRef) -> Self {
        Self(raw, PhantomData)
    }
}

impl FromRaw<LLVMValueRef> for Option<Value<'_>> {
    fn from_raw(raw: LLVMValueRef) -> Self {
        (!raw.is_null()).then_some(Value(raw, PhantomData))
    }
}

impl FromRaw<LLVMTypeRef> for Type<'_> {
    fn from_raw(raw: LLVMTypeRef) -> Self {
        Self(raw, PhantomData)
    }
}

impl FromRaw<LLVMBasicBlockRef> for Block<'_> {
    fn from_raw(raw: LLVMBasicBlockRef) -> Self {
        Self(raw, PhantomData)
    }
}

impl FromRaw<*mut c_char> for String {
    fn from_raw(raw: *mut c_char) -> Self {
        unsafe { take_message(raw) }
    }
}

macro_rules! getters {
    ($($name:ident($($index:ident)?) -> $result:ty = $function:ident;)*) => {$(
        pub fn $name(self $(, $index: u32)?) -> $result {
            FromRaw::from_raw(unsafe { $function(self.0 $(, $index)?) })
        }
    )*};
}

/// An instruction, argument, constant, global or metadata node.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Value<'m>(LLVMValueRef, PhantomData<&'m ()>);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Type<'m>(LLVMTypeRef, PhantomData<&'m ()>);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Block<'m>(LLVMBasicBlockRef, PhantomData<&'m ()>);

fn chain<'m>(
    module: &'m Module,
    first: unsafe extern "C" fn(LLVMModuleRef) -> LLVMValueRef,
    next: unsafe extern "C" fn(LLVMValueRef) -> LLVMValueRef,
) -> impl Iterator<Item = Value<'m>> {
    let first = FromRaw::from_raw(unsafe { first(module.as_mut_ptr()) });
    successors(first, move |value: &Value| FromRaw::from_raw(unsafe { next(value.0) }))
}

pub fn functions<'m>(module: &'m Module) -> impl Iterator<Item = Value<'m>> {
    chain(module, LLVMGetFirstFunction, LLVMGetNextFunction)
}

pub fn variables<'m>(module: &'m Module) -> impl Iterator<Item = Value<'m>> {
    chain(module, LLVMGetFirstGlobal, LLVMGetNextGlobal)
}

pub fn aliases<'m>(module: &'m Module) -> impl Iterator<Item = Value<'m>> {
    chain(module, LLVMGetFirstGlobalAlias, LLVMGetNextGlobalAlias)
}

pub fn ifuncs<'m>(module: &'m Module) -> impl Iterator<Item = Value<'m>> {
    chain(module, LLVMGetFirstGlobalIFunc, LLVMGetNextGlobalIFunc)
}

/// The integer value of a module flag.
pub fn module_flag(module: &Module, key: &str) -> Option<u64> {
    let flag = Value::from_raw(module.get_flag(key)?.as_value_ref());
    flag.node_operands().first().copied().flatten()?.as_integer()
}

/// Each named metadata's name and nodes.
pub fn named_metadata<'m>(module: &'m Module) -> Vec<(&'m [u8], Vec<Value<'m>>)> {
    let (module, present) = (module.as_mut_ptr(), |it: LLVMNamedMDNodeRef| (!it.is_null()).then_some(it));
    let entry = |named| unsafe {
        let mut len = 0;
        let name = LLVMGetNamedMetadataName(named, &mut len);
        let count = LLVMGetNamedMetadataNumOperands(module, name);
        let nodes = copy_out(count, |out| LLVMGetNamedMetadataOperands(module, name, out));
        (borrow(name, len), nodes.into_iter().map(Value::from_raw).collect())
    };
    let first = present(unsafe { LLVMGetFirstNamedMetadata(module) });
    successors(first, |&it| present(unsafe { LLVMGetNextNamedMetadata(it) })).map(entry).collect()
}

/// Any value.
impl<'m> Value<'m> {
    getters! {
        kind() -> LLVMValueKind = LLVMGetValueKind;
        ty() -> Type<'m> = LLVMTypeOf;
        print() -> String = LLVMPrintValueToString;
        operand(index) -> Self = LLVMGetOperand;
    }

    pub fn name(self) -> &'m [u8] {
        let mut len = 0;
        unsafe { borrow(LLVMGetValueName2(self.0, &mut len), len) }
    }

    pub fn users(self) -> impl Iterator<Item = Self> {
        let present = |it: LLVMUseRef| (!it.is_null()).then_some(it);
        successors(present(unsafe { LLVMGetFirstUse(self.0) }), move |&it| present(unsafe { LLVMGetNextUse(it) }))
            .map(|it| FromRaw::from_raw(unsafe { LLVMGetUser(it) }))
    }

    pub fn operand_count(self) -> u32 {
        u32::try_from(unsafe { LLVMGetNumOperands(self.0) }).unwrap_or(0)
    }

    /// Its value, if it is an integer constant of at most 64 bits.
    pub fn as_integer(self) -> Option<u64> {
        let small = self.is_integer() && self.ty().int_width() <= 64;
        small.then(|| unsafe { LLVMConstIntGetZExtValue(self.0) })
    }

    /// The folder, file, line and column that the debug information gives an instruction or a function.
    pub fn source_location(self) -> (&'m [u8], &'m [u8], u32, u32) {
        let text = |get: unsafe extern "C" fn(LLVMValueRef, *mut c_uint) -> *const c_char| {
            let mut len = 0;
            unsafe { borrow(get(self.0, &mut len), len as usize) }
        };
        let (line, column) = unsafe { (LLVMGetDebugLocLine(self.0), LLVMGetDebugLocColumn(self.0)) };
        (text(LLVMGetDebugLocDirectory), text(LLVMGetDebugLocFilename), line, column)
    }

    /// The C interface gives the kind of an instruction to the constants that it has no kind for.
    pub fn is_instruction(self) -> bool {
        !unsafe { LLVMIsAInstruction(self.0) }.is_null()
    }

    pub fn is_integer(self) -> bool {
        self.kind() == LLVMValueKind::LLVMConstantIntValueKind && self.ty().kind() == LLVMTypeKind::LLVMIntegerTypeKind
    }
}

/// Constants.
impl<'m> Value<'m> {
    getters! {
        constant_opcode() -> LLVMOpcode = LLVMGetConstOpcode;
        element(index) -> Option<Self> = LLVMGetAggregateElement;
        is_string() -> bool = LLVMIsConstantString;
    }

    pub fn string(self) -> &'m [u8] {
        let mut len = 0;
        unsafe { borrow(LLVMGetAsString(self.0, &mut len), len) }
    }

    /// Folds a float to the integer with its bits.
    pub fn to_bits(self, width: u32) -> Self {
        Self::from_raw(unsafe { LLVMConstBitCast(self.0, LLVMIntTypeInContext(LLVMGetValueContext(self.0), width)) })
    }
}

/// Functions, global variables and aliases.
impl<'m> Value<'m> {
    getters! {
        linkage() -> LLVMLinkage = LLVMGetLinkage;
        visibility() -> LLVMVisibility = LLVMGetVisibility;
        unnamed_address() -> LLVMUnnamedAddr = LLVMGetUnnamedAddress;
        value_type() -> Type<'m> = LLVMGlobalGetValueType;
        alignment() -> u32 = LLVMGetAlignment;
        initializer() -> Option<Self> = LLVMGetInitializer;
        is_constant_variable() -> bool = LLVMIsGlobalConstant;
        is_thread_local() -> bool = LLVMIsThreadLocal;
        is_externally_initialized() -> bool = LLVMIsExternallyInitialized;
        aliasee() -> Self = LLVMAliasGetAliasee;
        function_convention() -> u32 = LLVMGetFunctionCallConv;
        has_personality() -> bool = LLVMHasPersonalityFn;
        personality() -> Self = LLVMGetPersonalityFn;
        block_function() -> Self = LLVMGetBlockAddressFunction;
        addressed_block() -> Block<'m> = LLVMGetBlockAddressBasicBlock;
        has_prefix() -> bool = LLVMHasPrefixData;
        has_prologue() -> bool = LLVMHasPrologueData;
        parameter_count() -> u32 = LLVMCountParams;
        parameter(index) -> Self = LLVMGetParam;
    }

    pub fn blocks(self) -> Vec<Block<'m>> {
        let blocks = unsafe { copy_out(LLVMCountBasicBlocks(self.0), |out| LLVMGetBasicBlocks(self.0, out)) };
        blocks.into_iter().map(Block::from_raw).collect()
    }

    pub fn is_broken(self) -> bool {
        let action = LLVMVerifierFailureAction::LLVMReturnStatusAction;
        unsafe { LLVMIsDeclaration(self.0) == 0 && LLVMVerifyFunction(self.0, action) != 0 }
    }

    /// The name of an intrinsic without its type suffixes.
    pub fn intrinsic_name(self) -> Option<String> {
        let id = unsafe { LLVMGetIntrinsicID(self.0) };
        (id != 0).then(|| unsafe {
            take_message(LLVMIntrinsicCopyOverloadedName2(LLVMGetGlobalParent(self.0), id, null_mut(), 0, &mut 0))
        })
    }

    pub fn garbage_collector(self) -> Option<String> {
        let name = unsafe { LLVMGetGC(self.0) };
        (!name.is_null()).then(|| unsafe { CStr::from_ptr(name) }.to_string_lossy().into_owned())
    }

    pub fn section(self) -> Vec<u8> {
        let name = unsafe { LLVMGetSection(self.0) };
        if name.is_null() { Vec::new() } else { unsafe { CStr::from_ptr(name) }.to_bytes().to_vec() }
    }

    pub fn prefix(self) -> Option<Self> {
        self.has_prefix().then(|| Self::from_raw(unsafe { LLVMGetPrefixData(self.0) }))
    }

    pub fn prologue(self) -> Option<Self> {
        self.has_prologue().then(|| Self::from_raw(unsafe { LLVMGetPrologueData(self.0) }))
    }

    /// LLVM's number for the selection kind of its comdat.
    pub fn comdat_selection(self) -> Option<u32> {
        let comdat = unsafe { comdat::LLVMGetComdat(self.0) };
        (!comdat.is_null()).then(|| unsafe { comdat::LLVMGetComdatSelectionKind(comdat) } as u32)
    }

    pub fn global_attachments(self) -> Vec<(u32, Self)> {
        self.attachments_by(LLVMGlobalCopyAllMetadata)
    }

    pub fn has_global_metadata(self, kind: u32) -> bool {
        self.global_attachments().iter().any(|&(attached, _)| attached == kind)
    }

    /// The attributes of a function or a call at one index.
    pub fn attributes(self, index: u32) -> Vec<Attribute> {
        let list = unsafe {
            if self.kind() == LLVMValueKind::LLVMFunctionValueKind {
                copy_out(LLVMGetAttributeCountAtIndex(self.0, index), |out| {
                    LLVMGetAttributesAtIndex(self.0, index, out)
                })
            } else {
                copy_out(LLVMGetCallSiteAttributeCount(self.0, index), |out| {
                    LLVMGetCallSiteAttributes(self.0, index, out);
                })
            }
        };
        list.into_iter().map(|attribute| unsafe { Attribute::new(attribute) }).collect()
    }
}

/// Instructions, and the inline assembly that they call.
impl<'m> Value<'m> {
    getters! {
        opcode() -> LLVMOpcode = LLVMGetInstructionOpcode;
        nuw() -> bool = LLVMGetNUW;
        nsw() -> bool = LLVMGetNSW;
        exact() -> bool = LLVMGetExact;
        disjoint() -> bool = LLVMGetIsDisjoint;
        nneg() -> bool = LLVMGetNNeg;
        samesign() -> bool = LLVMGetICmpSameSign;
        takes_fast_math() -> bool = LLVMCanValueUseFastMathFlags;
        fast_math() -> LLVMFastMathFlags = LLVMGetFastMathFlags;
        int_predicate() -> LLVMIntPredicate = LLVMGetICmpPredicate;
        float_predicate() -> LLVMRealPredicate = LLVMGetFCmpPredicate;
        gep_flags() -> LLVMGEPNoWrapFlags = LLVMGEPGetNoWrapFlags;
        gep_type() -> Type<'m> = LLVMGetGEPSourceElementType;
        allocated_type() -> Type<'m> = LLVMGetAllocatedType;
        is_volatile() -> bool = LLVMGetVolatile;
        is_weak() -> bool = LLVMGetWeak;
        ordering() -> LLVMAtomicOrdering = LLVMGetOrdering;
        success_ordering() -> LLVMAtomicOrdering = LLVMGetCmpXchgSuccessOrdering;
        failure_ordering() -> LLVMAtomicOrdering = LLVMGetCmpXchgFailureOrdering;
        rmw_op() -> LLVMAtomicRMWBinOp = LLVMGetAtomicRMWBinOp;
        incoming_block(index) -> Block<'m> = LLVMGetIncomingBlock;
        mask_len() -> u32 = LLVMGetNumMaskElements;
        mask_value(index) -> i32 = LLVMGetMaskValue;
        successor_count() -> u32 = LLVMGetNumSuccessors;
        successor(index) -> Block<'m> = LLVMGetSuccessor;
        condition() -> Self = LLVMGetCondition;
        case_value(index) -> Self = LLVMGetSwitchCaseValue;
        is_cleanup() -> bool = LLVMIsCleanup;
        callee() -> Self = LLVMGetCalledValue;
        callee_type() -> Type<'m> = LLVMGetCalledFunctionType;
        call_convention() -> u32 = LLVMGetInstructionCallConv;
        argument_count() -> u32 = LLVMGetNumArgOperands;
        is_tail() -> bool = LLVMIsTailCall;
        tail_kind() -> LLVMTailCallKind = LLVMGetTailCallKind;
        is_declaration() -> bool = LLVMIsDeclaration;
        resolver() -> Self = LLVMGetGlobalIFuncResolver;
        asm_has_side_effects() -> bool = LLVMGetInlineAsmHasSideEffects;
        asm_unwinds() -> bool = LLVMGetInlineAsmCanUnwind;
    }

    /// Whether an atomic instruction synchronises with the whole system.
    pub fn has_system_scope(self) -> bool {
        const SYSTEM: u32 = 1;
        unsafe { LLVMIsAtomic(self.0) == 0 || LLVMGetAtomicSyncScopeID(self.0) == SYSTEM }
    }

    pub fn indices(self) -> Vec<u32> {
        unsafe { std::slice::from_raw_parts(LLVMGetIndices(self.0), LLVMGetNumIndices(self.0) as usize) }.to_vec()
    }

    pub fn bundles(self) -> Vec<(String, Vec<Self>)> {
        let bundle = |index| unsafe {
            let bundle = LLVMGetOperandBundleAtIndex(self.0, index);
            let mut len = 0;
            let tag = String::from_utf8_lossy(borrow(LLVMGetOperandBundleTag(bundle, &mut len), len)).into_owned();
            let operands = (0..LLVMGetNumOperandBundleArgs(bundle))
                .map(|index| Self::from_raw(LLVMGetOperandBundleArgAtIndex(bundle, index)))
                .collect();
            LLVMDisposeOperandBundle(bundle);
            (tag, operands)
        };
        (0..unsafe { LLVMGetNumOperandBundles(self.0) }).map(bundle).collect()
    }

    /// The kind and node of each attachment, in the order that LLVM prints them.
    pub fn attachments(self) -> Vec<(u32, Self)> {
        match unsafe { LLVMHasMetadata(self.0) } {
            0 => Vec::new(),
            _ => self.attachments_by(LLVMInstructionGetAllMetadataOtherThanDebugLoc),
        }
    }

    fn attachments_by(
        self,
        copy: unsafe extern "C" fn(LLVMValueRef, *mut usize) -> *mut LLVMValueMetadataEntry,
    ) -> Vec<(u32, Self)> {
        let mut count = 0;
        unsafe {
            let entries = copy(self.0, &mut count);
            let entry = |(index, _)| {
                let node = LLVMValueMetadataEntriesGetMetadata(entries, index);
                let node = LLVMMetadataAsValue(LLVMGetValueContext(self.0), node);
                (LLVMValueMetadataEntriesGetKind(entries, index), Self::from_raw(node))
            };
            let attachments = (0..).zip(0..count).map(entry).collect();
            LLVMDisposeValueMetadataEntries(entries);
            attachments
        }
    }
}

/// Metadata. These accept any value.
impl<'m> Value<'m> {
    /// A node's operands, which may be null. Anything else has none.
    pub fn node_operands(self) -> Vec<Option<Self>> {
        if unsafe { LLVMIsAMDNode(self.0) }.is_null() {
            return Vec::new();
        }
        let operands = unsafe { copy_out(LLVMGetMDNodeNumOperands(self.0), |out| LLVMGetMDNodeOperands(self.0, out)) };
        operands.into_iter().map(FromRaw::from_raw).collect()
    }

    /// The value in metadata such as `metadata i32 0`.
    pub fn wrapped_value(self) -> Option<Self> {
        if unsafe { LLVMIsAValueAsMetadata(self.0) }.is_null() { None } else { *self.node_operands().first()? }
    }

    pub fn is_tuple(self) -> bool {
        let kind = unsafe { debuginfo::LLVMGetMetadataKind(LLVMValueAsMetadata(self.0)) };
        matches!(kind, debuginfo::LLVMMetadataKind::LLVMMDTupleMetadataKind)
    }

    /// Whether a tuple is `distinct`, which shows in its not being the one that its operands give.
    pub fn is_distinct(self) -> bool {
        let metadata = |operand: Option<Self>| operand.map_or(null_mut(), |it| unsafe { LLVMValueAsMetadata(it.0) });
        let mut operands: Vec<_> = self.node_operands().into_iter().map(metadata).collect();
        let uniqued =
            unsafe { LLVMMDNodeInContext2(LLVMGetValueContext(self.0), operands.as_mut_ptr(), operands.len()) };
        uniqued != metadata(Some(self))
    }

    pub fn node_string(self) -> Option<&'m [u8]> {
        let mut len = 0;
        let start = unsafe { LLVMGetMDString(self.0, &mut len) };
        (!start.is_null()).then(|| unsafe { borrow(start, len as usize) })
    }
}

impl<'m> Block<'m> {
    pub fn name(self) -> &'m [u8] {
        Value::from_raw(unsafe { LLVMBasicBlockAsValue(self.0) }).name()
    }

    pub fn instructions(self) -> impl Iterator<Item = Value<'m>> {
        let first = FromRaw::from_raw(unsafe { LLVMGetFirstInstruction(self.0) });
        successors(first, |value: &Value| FromRaw::from_raw(unsafe { LLVMGetNextInstruction(value.0) }))
    }
}

impl<'m> Type<'m> {
    getters! {
        kind() -> LLVMTypeKind = LLVMGetTypeKind;
        print() -> String = LLVMPrintTypeToString;
        int_width() -> u32 = LLVMGetIntTypeWidth;
        address_space() -> u32 = LLVMGetPointerAddressSpace;
        element() -> Self = LLVMGetElementType;
        vector_len() -> u32 = LLVMGetVectorSize;
        array_len() -> u64 = LLVMGetArrayLength2;
        is_opaque() -> bool = LLVMIsOpaqueStruct;
        is_packed() -> bool = LLVMIsPackedStruct;
        field_count() -> u32 = LLVMCountStructElementTypes;
        field(index) -> Self = LLVMStructGetTypeAtIndex;
        vector_of(len) -> Self = LLVMVectorType;
        result() -> Self = LLVMGetReturnType;
        parameter_count() -> u32 = LLVMCountParamTypes;
        is_variadic() -> bool = LLVMIsFunctionVarArg;
    }

    /// The type that an attribute such as `byval` carries.
    pub fn of_attribute(attribute: Attribute) -> Self {
        Self::from_raw(unsafe { LLVMGetTypeAttributeValue(attribute.as_mut_ptr()) })
    }
}

/// A module's data layout. LLVM aborts if asked about a type that has no fixed size.
#[derive(Clone, Copy)]
pub struct DataLayout<'m>(LLVMTargetDataRef, PhantomData<&'m ()>);

impl<'m> DataLayout<'m> {
    pub fn of(module: &'m Module) -> Self {
        Self(unsafe { LLVMGetModuleDataLayout(module.as_mut_ptr()) }, PhantomData)
    }

    pub fn size(self, ty: Type) -> u64 {
        unsafe { LLVMABISizeOfType(self.0, ty.0) }
    }

    pub fn store_size(self, ty: Type) -> u64 {
        unsafe { LLVMStoreSizeOfType(self.0, ty.0) }
    }

    pub fn alignment(self, ty: Type) -> u64 {
        unsafe { LLVMABIAlignmentOfType(self.0, ty.0) }.into()
    }

    pub fn preferred_alignment(self, variable: Value) -> u64 {
        unsafe { LLVMPreferredAlignmentOfGlobal(self.0, variable.0) }.into()
    }

    pub fn offset(self, structure: Type, field: u32) -> u64 {
        unsafe { LLVMOffsetOfElement(self.0, structure.0, field) }
    }
}

/// The key and the value of a string attribute, which may hold any bytes.
pub fn string_attribute<'m>(attribute: Attribute) -> [&'m [u8]; 2] {
    [LLVMGetStringAttributeKind, LLVMGetStringAttributeValue].map(|get| unsafe {
        let mut len = 0;
        borrow(get(attribute.as_mut_ptr(), &mut len), len as usize)
    })
}

/// Prints one attribute, which the C interface can do only as part of a function.
pub fn print_attribute<'c>(context: &'c Context, scratch: &Module<'c>, attribute: Attribute) -> String {
    let ty = context.void_type().fn_type(&[context.bool_type().into()], false);
    let function = scratch.add_function("f", ty, None);
    function.add_attribute(AttributeLoc::Param(0), attribute);
    let text = Value::from_raw(function.as_value_ref()).print();
    unsafe { function.delete() };
    let spelling = text.split_once("(i1 ").and_then(|(_, rest)| rest.trim_end().strip_suffix(')'));
    spelling.expect("LLVM prints a parameter's attributes after its type").to_owned()
}
