-- 所有会员
select * from  MEMBERS;
