; Thousands of uses of each argument meet in the result. The change in the middle only drops some.
; EXPECT: correct

define i32 @src(i32 %v0, i32 %v1) {
  %v2 = or i32 %v1, %v0
  %v3 = mul i32 %v2, %v1
  %v4 = add nsw i32 %v3, %v2
  %v5 = or i32 %v4, %v3
  %v6 = mul i32 %v5, %v4
  %v7 = add nsw i32 %v6, %v5
  %v8 = or i32 %v7, %v6
  %v9 = mul i32 %v8, %v7
  %v10 = add nsw i32 %v9, %v8
  %v11 = or i32 %v10, %v9
  %any = or i32 %v11, %v10
  %both = and i32 %v11, %v10
  %v12 = add i32 %any, %both
  %v13 = add nsw i32 %v12, %v11
  %v14 = or i32 %v13, %v12
  %v15 = mul i32 %v14, %v13
  %v16 = add nsw i32 %v15, %v14
  %v17 = or i32 %v16, %v15
  %v18 = mul i32 %v17, %v16
  %v19 = add nsw i32 %v18, %v17
  %v20 = or i32 %v19, %v18
  %v21 = mul i32 %v20, %v19
  %v22 = add nsw i32 %v21, %v20
  %v23 = or i32 %v22, %v21
  %v24 = mul i32 %v23, %v22
  ret i32 %v24
}

define i32 @tgt(i32 %v0, i32 %v1) {
  %v2 = or i32 %v1, %v0
  %v3 = mul i32 %v2, %v1
  %v4 = add nsw i32 %v3, %v2
  %v5 = or i32 %v4, %v3
  %v6 = mul i32 %v5, %v4
  %v7 = add nsw i32 %v6, %v5
  %v8 = or i32 %v7, %v6
  %v9 = mul i32 %v8, %v7
  %v10 = add nsw i32 %v9, %v8
  %v11 = or i32 %v10, %v9
  %v12 = add i32 %v11, %v10
  %v13 = add nsw i32 %v12, %v11
  %v14 = or i32 %v13, %v12
  %v15 = mul i32 %v14, %v13
  %v16 = add nsw i32 %v15, %v14
  %v17 = or i32 %v16, %v15
  %v18 = mul i32 %v17, %v16
  %v19 = add nsw i32 %v18, %v17
  %v20 = or i32 %v19, %v18
  %v21 = mul i32 %v20, %v19
  %v22 = add nsw i32 %v21, %v20
  %v23 = or i32 %v22, %v21
  %v24 = mul i32 %v23, %v22
  ret i32 %v24
}
