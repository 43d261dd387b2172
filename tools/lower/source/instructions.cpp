// What each instruction, constant and intrinsic means to the executor.
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Intrinsics.h>
#include <llvm/IR/Module.h>

#include "tools/lower/graph/circuits.hpp"
#include "tools/lower/source/executor.hpp"

namespace tutti::lower {
namespace {

using llvm::cast;
using llvm::dyn_cast;
using llvm::Instruction;
using llvm::isa;

std::string quoted(const llvm::GlobalValue& symbol) {
  return "'" + llvm::demangle(symbol.getName()) + "'";
}

void check_types(const Instruction& instruction) {
  const auto check = [](const llvm::Value& value) {
    if (value.getType()->isFPOrFPVectorTy()) {
      throw Unsupported("floating point has no hardware; compute on the bits of the number");
    }
    if (value.getType()->isVectorTy()) throw Unsupported("vector types have no hardware");
  };
  check(instruction);
  for (const llvm::Value* operand : instruction.operands()) check(*operand);
}

uint64_t fixed_size(Value size) {
  if (!size->is_constant()) throw Unsupported("the size of a copy or a fill must be a constant");
  return size->literal.getZExtValue();
}

[[noreturn]] void refuse_call(const llvm::Function& callee) {
  const std::string name = llvm::demangle(callee.getName());
  for (const char* allocator : {"operator new", "operator delete", "malloc", "calloc", "free"}) {
    if (name.starts_with(allocator)) throw Unsupported("hardware cannot allocate memory");
  }
  throw Unsupported("calls " + quoted(callee) + ", whose body is not in the design's headers");
}

}  // namespace

unsigned Executor::bits_of(llvm::Type* type) const {
  return layout_.getTypeSizeInBits(type);
}

uint64_t Executor::bytes_of(llvm::Type* type) const {
  return layout_.getTypeAllocSize(type);
}

uint64_t Executor::offset_of(llvm::Type* aggregate, unsigned index) const {
  auto* record = dyn_cast<llvm::StructType>(aggregate);
  if (record != nullptr) return layout_.getStructLayout(record)->getElementOffset(index);
  return index * bytes_of(aggregate->getArrayElementType());
}

Value Executor::value_of(const llvm::Value* value) {
  if (const auto* fixed = dyn_cast<llvm::Constant>(value)) return constant(*fixed);
  return frame().values.at(value);
}

Value Executor::constant(const llvm::Constant& source) {
  if (const auto* number = dyn_cast<llvm::ConstantInt>(&source)) {
    return graph_.constant(number->getValue());
  }
  if (isa<llvm::UndefValue>(source)) return graph_.undefined(bits_of(source.getType()));
  if (source.isNullValue()) return graph_.constant(bits_of(source.getType()), 0);
  if (const auto* real = dyn_cast<llvm::ConstantFP>(&source)) {
    return graph_.constant(real->getValue().bitcastToAPInt());
  }
  if (const auto* symbol = dyn_cast<llvm::GlobalValue>(&source)) return global(*symbol);
  if (const auto* element = dyn_cast<llvm::GEPOperator>(&source)) return element_pointer(*element);
  throw Unsupported("this constant has no hardware");
}

Value Executor::global(const llvm::GlobalValue& source) {
  if (const auto found = globals_.find(&source); found != globals_.end()) return found->second;
  const auto* variable = dyn_cast<llvm::GlobalVariable>(source.getAliaseeObject());
  if (variable != nullptr && variable->getName().starts_with("_ZTV")) {
    throw Unsupported("virtual functions need a call by address, which has no hardware");
  }
  if (variable != nullptr && (!variable->isConstant() || !variable->hasInitializer())) {
    throw Unsupported(quoted(source) + " is a global variable; make it constexpr or kernel state");
  }
  const Value pointer = memory_.allocate(variable ? bytes_of(variable->getValueType()) : 0);
  globals_[&source] = pointer;
  if (variable != nullptr) {
    initialise(pointer, *variable->getInitializer());
  } else {
    functions_[pointer] = cast<llvm::Function>(source.getAliaseeObject());
  }
  memory_.freeze(pointer);
  return pointer;
}

void Executor::initialise(Value pointer, const llvm::Constant& source) {
  if (bytes_of(source.getType()) == 0) return;
  if (!source.getType()->isAggregateType()) {
    const unsigned bits = layout_.getTypeStoreSizeInBits(source.getType());
    memory_.store(pointer, graph_.resize(constant(source), bits));
    return;
  }
  for (unsigned index = 0; source.getAggregateElement(index) != nullptr; ++index) {
    initialise(memory_.advance(pointer, static_cast<int64_t>(offset_of(source.getType(), index))),
               *source.getAggregateElement(index));
  }
}

Value Executor::element_pointer(const llvm::GEPOperator& source) {
  Value pointer = value_of(source.getPointerOperand());
  llvm::Type* outer = nullptr;
  for (auto step = gep_type_begin(source); step != gep_type_end(source); ++step) {
    const Value position = value_of(step.getOperand());
    if (step.isStruct()) {
      const uint64_t offset = offset_of(outer, position->literal.getZExtValue());
      pointer = memory_.advance(pointer, static_cast<int64_t>(offset));
    } else {
      if (outer != nullptr) pointer = memory_.enter_array(pointer, bytes_of(outer));
      pointer = memory_.index(pointer, position, bytes_of(step.getIndexedType()));
    }
    outer = step.getIndexedType();
  }
  return pointer;
}

Value Executor::evaluate(const Instruction& instruction) {
  check_types(instruction);
  const auto operand = [&](unsigned index) { return value_of(instruction.getOperand(index)); };
  llvm::Type* type = instruction.getType();
  if (const auto* arithmetic = dyn_cast<llvm::BinaryOperator>(&instruction)) {
    return binary(*arithmetic);
  }
  switch (instruction.getOpcode()) {
    case Instruction::Alloca: {
      const auto& variable = cast<llvm::AllocaInst>(instruction);
      if (!variable.isStaticAlloca()) throw Unsupported("an array's size must be a constant");
      return frame().variables.emplace_back(memory_.allocate(*variable.getAllocationSize(layout_)));
    }
    case Instruction::Load:
      return graph_.resize(memory_.load(operand(0), layout_.getTypeStoreSize(type)), bits_of(type));
    case Instruction::Store: {
      const unsigned bits = layout_.getTypeStoreSizeInBits(instruction.getOperand(0)->getType());
      memory_.store(operand(1), graph_.resize(operand(0), bits));
      return nullptr;
    }
    case Instruction::GetElementPtr: return element_pointer(cast<llvm::GEPOperator>(instruction));
    case Instruction::Trunc:
    case Instruction::ZExt: return graph_.resize(operand(0), bits_of(type));
    case Instruction::SExt: return graph_.resize_signed(graph_.defined(operand(0)), bits_of(type));
    case Instruction::Freeze: return graph_.defined(operand(0));
    case Instruction::ICmp: return compare(cast<llvm::ICmpInst>(instruction));
    case Instruction::Select: return graph_.mux(operand(0), operand(1), operand(2));
    case Instruction::Call: return call(cast<llvm::CallInst>(instruction));
    case Instruction::ExtractValue: {
      // Small structs are returned as a pair of registers.
      const unsigned index = cast<llvm::ExtractValueInst>(instruction).getIndices()[0];
      return graph_.slice(operand(0), 8 * offset_of(instruction.getOperand(0)->getType(), index),
                          bits_of(type));
    }
    case Instruction::PtrToInt:
      for (const llvm::User* user : instruction.users()) {
        if (!isa<llvm::SubOperator>(user)) throw Unsupported("an address has no value in hardware");
      }
      return memory_.to_integer(operand(0));
    case Instruction::IntToPtr: throw Unsupported("a number cannot become a pointer in hardware");
    default:
      throw Unsupported(std::string("the operation '") + instruction.getOpcodeName() +
                        "' has no hardware");
  }
}

Value Executor::binary(const llvm::BinaryOperator& instruction) {
  const Value a = value_of(instruction.getOperand(0));
  const Value b = value_of(instruction.getOperand(1));
  // Shifting by the width or more is undefined, so the higher bits of an amount need no logic.
  const auto shift = [&](Op op) {
    return graph_.shift(op, a, graph_.resize(b, std::max(1U, llvm::Log2_32_Ceil(a->width))));
  };
  const auto divide = [&](auto circuit, bool is_signed) {
    if (!b->is_constant()) throw Unsupported("division by a variable does not fit in a cycle");
    return b->is_zero() ? graph_.undefined(a->width) : circuit(graph_, a, b->literal, is_signed);
  };
  switch (instruction.getOpcode()) {
    case Instruction::Add: return graph_.add(a, b);
    case Instruction::Sub: return graph_.subtract(a, b);
    case Instruction::Mul: return graph_.multiply(a, b);
    case Instruction::And: return graph_.both(a, b);
    case Instruction::Or: return graph_.either(a, b);
    case Instruction::Xor: return graph_.bitwise(Op::kXor, a, b);
    case Instruction::Shl: return shift(Op::kShiftLeft);
    case Instruction::LShr: return shift(Op::kShiftRight);
    case Instruction::AShr: return shift(Op::kShiftRightSigned);
    case Instruction::UDiv: return divide(quotient, false);
    case Instruction::SDiv: return divide(quotient, true);
    case Instruction::URem: return divide(remainder, false);
    case Instruction::SRem: return divide(remainder, true);
    default: throw std::logic_error("check_types lets only integer operations through");
  }
}

Value Executor::compare(const llvm::ICmpInst& instruction) {
  Value a = value_of(instruction.getOperand(0));
  Value b = value_of(instruction.getOperand(1));
  if (instruction.getOperand(0)->getType()->isPointerTy()) {
    a = memory_.to_integer(a);
    b = memory_.to_integer(b);
  }
  const llvm::CmpInst::Predicate predicate = instruction.getPredicate();
  if (instruction.isEquality()) {
    return instruction.isTrueWhenEqual() ? graph_.equal(a, b) : graph_.invert(graph_.equal(a, b));
  }
  if (llvm::ICmpInst::isGT(predicate) || llvm::ICmpInst::isLE(predicate)) std::swap(a, b);
  const Value less = instruction.isSigned() ? graph_.less_signed(a, b) : graph_.less(a, b);
  return instruction.isTrueWhenEqual() ? graph_.invert(less) : less;
}

Value Executor::call(const llvm::CallInst& instruction) {
  if (instruction.isInlineAsm()) throw Unsupported("inline assembly has no hardware");
  const auto* callee =
      dyn_cast<llvm::Function>(instruction.getCalledOperand()->stripPointerCastsAndAliases());
  if (callee == nullptr) throw Unsupported("a virtual call, or one by address, has no hardware");
  const auto builtin = builtins_.find(callee->getName().str());
  if (callee->isDeclaration() && !callee->isIntrinsic() && builtin == builtins_.end()) {
    refuse_call(*callee);
  }
  Values arguments;
  for (const llvm::Value* argument : instruction.args()) arguments.push_back(value_of(argument));
  if (callee->isIntrinsic()) return intrinsic(instruction, arguments);
  return builtin != builtins_.end() ? builtin->second(arguments) : call(*callee, arguments);
}

// A struct is often chosen in one branch and used in a later one with the same condition.
void Executor::copy(Value to, Value from, uint64_t size) {
  if (size == 0) return;
  Bytes bytes = memory_.read(facts_.simplify(graph_, from), size);
  Value original = nullptr;
  Value simplified = nullptr;
  for (Byte& byte : bytes) {
    if (byte.value != original) simplified = facts_.simplify(graph_, original = byte.value);
    byte.value = simplified;
  }
  memory_.write(to, bytes);
}

Value Executor::intrinsic(const llvm::CallInst& instruction, const Values& arguments) {
  const auto zeros = [&](CountFrom end) {
    const Value value = arguments[0];
    const Value count = count_zeros(graph_, value, end);
    const bool zero_is_undefined = arguments[1]->is_ones();
    return zero_is_undefined ? count
                             : graph_.mux(graph_.equal(value, graph_.constant(value->width, 0)),
                                          graph_.constant(value->width, value->width), count);
  };
  switch (instruction.getIntrinsicID()) {
    case llvm::Intrinsic::memcpy:
    case llvm::Intrinsic::memmove:
      copy(arguments[0], arguments[1], fixed_size(arguments[2]));
      return nullptr;
    case llvm::Intrinsic::memset:
      if (const uint64_t size = fixed_size(arguments[2]); size > 0) {
        const Value byte = arguments[1];
        memory_.store(arguments[0], byte->is_constant()
                                        ? graph_.constant(APInt::getSplat(8 * size, byte->literal))
                                        : graph_.concat(Values(size, byte)));
      }
      return nullptr;
    case llvm::Intrinsic::ctlz: return zeros(CountFrom::kTop);
    case llvm::Intrinsic::cttz: return zeros(CountFrom::kBottom);
    case llvm::Intrinsic::ctpop: return count_ones(graph_, arguments[0]);
    case llvm::Intrinsic::bswap: return swap_bytes(graph_, arguments[0]);
    case llvm::Intrinsic::abs: return negate_if(graph_, graph_.sign(arguments[0]), arguments[0]);
    case llvm::Intrinsic::expect:
    case llvm::Intrinsic::threadlocal_address: return arguments[0];
    case llvm::Intrinsic::assume: return nullptr;
    case llvm::Intrinsic::stacksave: throw Unsupported("an array's size must be a constant");
    default:
      throw Unsupported("the builtin " + quoted(*instruction.getCalledFunction()) +
                        " has no hardware");
  }
}

}  // namespace tutti::lower
